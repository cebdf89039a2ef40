// Makes models/, from nothing or from the ones that are there. Run it again to resume. docs/model-card.md says what it needs.
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { packageFile } from '../src/package.ts'
import { fetchAssets, WORK } from './assets.ts'
import { writePairs } from './pairs.ts'
import { writeShards } from './synth/shards.ts'

const { values } = parseArgs({
  options: {
    'seed': { type: 'string', default: '1' },
    'shards': { type: 'string', default: '100' },
    'finder-steps': { type: 'string', default: '38000' },
    'reader-steps': { type: 'string', default: '42000' },
    'rate': { type: 'string', default: '1' },
    'from-shipped': { type: 'boolean' },
    'python': { type: 'string' },
    'out': { type: 'string', default: packageFile('models') },
  },
})

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { stdio: 'inherit' })
}

function ownPython(): string {
  const python = join(WORK, 'venv', 'bin', 'python')
  if (!existsSync(python)) run('python3', '-m', 'venv', join(WORK, 'venv'))
  run(python, '-m', 'pip', 'install', '--quiet', '--requirement', packageFile('training', 'requirements.txt'))
  return python
}

fetchAssets()
await writeShards(Number(values.seed), 0, Number(values.shards) - 1)
const python = values.python ?? ownPython()
if (values['from-shipped']) run(python, packageFile('training', 'restore.py'), WORK, packageFile('models'))
for (const network of ['finder', 'reader'] as const) {
  run(python, packageFile('training', 'train.py'), WORK, network, values[`${network}-steps`], values.seed, values.rate)
}
run(python, packageFile('training', 'export.py'), WORK, values.out)
writePairs(join(values.out, 'pairs.bin'))
