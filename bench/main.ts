import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, parse } from 'node:path'
import { parseArgs } from 'node:util'
import { decode } from '../src/image/decode.ts'
import { encodePng, pad } from '../src/image/transform.ts'
import { packageFile } from '../src/package.ts'
import { fromUser, loadCorpus, type Sample } from './corpus.ts'
import { type Peer, peer, PEERS, type Reader, readshot } from './readers.ts'
import { formatReport, MACHINE, type Result, summarise } from './report.ts'

const USAGE = `Usage: npm run bench -- [options] [FOLDER...]
Scores and times readshot beside other readers, one after another, on bench/corpus/rendered or the given folders.
For speed, memory and load in dsh and on the command line, see npm run bench -- interfaces --help.

  --peers LIST     none, or any of ${PEERS.join(',')}
                   (default: all but the last)
  --peers-only     leave readshot out
  --engine NAME    passed to readshot, as is --language
  --python PATH    a Python that has bench/peers/requirements.txt (default: one made in .cache/peers)
  --out-dir DIR    keep each reader's text, as DIR/SET/READER/NAME.txt
  --json           print the figures as JSON`

const WARM_UP_IMAGES = 3

/** Padded copies of some samples: alike enough to warm a reader, but no cache can mistake them for the timed ones. */
async function writeWarmUps(samples: Sample[], folder: string): Promise<string[]> {
  return Promise.all(
    Array.from({ length: WARM_UP_IMAGES }, async (_, i) => {
      const { path } = samples[Math.floor((i * samples.length) / WARM_UP_IMAGES)]!
      const copy = join(folder, `warm-up-${i}.png`)
      writeFileSync(copy, await encodePng(await pad(await decode(readFileSync(path)), i + 1)))
      return copy
    }),
  )
}

async function measure(folder: string, readers: [string, Reader][], outDir?: string): Promise<Result[]> {
  const samples = loadCorpus(folder)
  const temporary = mkdtempSync(join(tmpdir(), 'readshot-bench-'))
  try {
    const files = [...(await writeWarmUps(samples, temporary)), ...samples.map(({ path }) => path)]
    return readers.map(([name, read]) => {
      console.error(`${basename(folder)}: ${name}`)
      const outputs = read(files).slice(WARM_UP_IMAGES)
      if (outDir) {
        const kept = join(outDir, basename(folder), name)
        mkdirSync(kept, { recursive: true })
        for (const [i, { path }] of samples.entries()) writeFileSync(join(kept, `${parse(path).name}.txt`), outputs[i]!.texts[0]!)
      }
      return summarise(name, samples, outputs)
    })
  } finally {
    rmSync(temporary, { recursive: true })
  }
}

function runInterfaces(args: string[]): void {
  const script = ['scripts/with-host.mjs', 'node_modules/tsx/dist/cli.mjs', 'bench/interfaces/main.ts']
  process.exitCode = spawnSync(process.execPath, [...script, ...args], { cwd: packageFile(), stdio: 'inherit' }).status ?? 1
}

async function main(): Promise<void> {
  if (process.argv[2] === 'interfaces') return runInterfaces(process.argv.slice(3))
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      'peers': { type: 'string', default: PEERS.slice(0, -1).join(',') },
      'peers-only': { type: 'boolean' },
      'engine': { type: 'string' },
      'language': { type: 'string' },
      'python': { type: 'string' },
      'out-dir': { type: 'string' },
      'json': { type: 'boolean' },
      'help': { type: 'boolean' },
    },
  })
  if (values.help) return console.log(USAGE)

  const names = values.peers === 'none' ? [] : (values.peers.split(',') as Peer[])
  const unknown = names.find(name => !PEERS.includes(name))
  if (unknown !== undefined) throw new Error(`unknown peer "${unknown}"; expected none, or any of ${PEERS.join(',')}`)
  const readers = names.map((name): [string, Reader] => [name, peer(name, values.python)])
  const flags = (['engine', 'language'] as const).flatMap(flag => (values[flag] ? [`--${flag}`, values[flag]] : []))
  if (!values['peers-only']) readers.unshift(['readshot', readshot(flags)])

  for (const folder of positionals.length > 0 ? positionals.map(fromUser) : [packageFile('bench/corpus/rendered')]) {
    const results = await measure(folder, readers, values['out-dir'] && fromUser(values['out-dir']))
    const set = basename(folder)
    console.log(values.json ? JSON.stringify({ set, machine: MACHINE, results }) : `\n## ${set} (${MACHINE})\n\n${formatReport(results)}`)
  }
}

await main().catch((error: Error) => {
  console.error(`bench: ${error.message}`)
  process.exitCode = 1
})
