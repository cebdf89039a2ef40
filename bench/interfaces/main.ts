// Times each feature through the interface that users call. bench/main.ts runs this on the Node that dsh needs.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { parseArgs } from 'node:util'
import sharp from 'sharp'
import { messageOf } from '../../src/errors.ts'
import { packageFile } from '../../src/package.ts'
import { checked, integer, listOf, oneOf } from '../../src/values.ts'
import { Dsh } from '../../test/host/dsh.ts'
import { setup as pack, TARBALL } from '../../test/support/pack.ts'
import { fromUser, loadCorpus } from '../corpus.ts'
import { MACHINE, markdownTable } from '../report.ts'
import { chat, overhead } from './chat.ts'
import { command, size } from './command.ts'
import { history } from './history.ts'
import { middleImage, type Setting } from './setting.ts'
import { soak } from './soak.ts'
import { tools } from './tools.ts'

const PARTS = { chat, command, size, tools, overhead, soak, history }
const NAMES = Object.keys(PARTS) as (keyof typeof PARTS)[]

const USAGE = `Usage: npm run bench -- interfaces [options] [FOLDER]
Times readshot in real dsh and on the command line, on the images of bench/corpus/rendered or of FOLDER.

  --only LIST      any of ${NAMES.join(',')}
  --python PATH    a Python that has bench/peers/requirements.txt (default: one made in .cache/peers)
  --runs N         each time is the median of this many (5)
  --messages N     in the long chat (1000)
  --images N       in the soak (500)
  --entries N      in the history (100000)`

const { values, positionals: [corpus] } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: NAMES.join() },
    python: { type: 'string' },
    runs: { type: 'string', default: '5' },
    messages: { type: 'string', default: '1000' },
    images: { type: 'string', default: '500' },
    entries: { type: 'string', default: '100000' },
    help: { type: 'boolean' },
  },
})

async function bySize(folder: string): Promise<string[]> {
  const sized = await Promise.all(loadCorpus(folder).map(async ({ path }) => ({ path, ...(await sharp(path).metadata()) })))
  return sized.sort((a, b) => a.width * a.height - b.width * b.height).map(({ path }) => path)
}

async function main(): Promise<void> {
  if (values.help) return console.log(USAGE)
  const names = checked('--only', listOf(oneOf(NAMES)), values.only)
  const count = (name: keyof Setting['counts'], least: number): number => checked(`--${name}`, integer(least, 1e7), values[name])
  let dsh: Dsh | undefined
  const setting: Setting = {
    counts: { runs: count('runs', 1), messages: count('messages', 1), images: count('images', 27), entries: count('entries', 1) },
    images: await bySize(corpus ? fromUser(corpus) : packageFile('bench/corpus/rendered')),
    python: values.python,
    folder: mkdtempSync(join(tmpdir(), 'readshot-bench-')),
    async dsh() {
      if (!dsh) {
        pack()
        await (dsh = await Dsh.create()).install(TARBALL)
      }
      dsh.patch([])
      dsh.model.requests.length = dsh.model.replies.length = 0
      return dsh
    },
  }
  // The command must not take the user's own config, or write to their history.
  process.env.DSH_HOME = setting.folder
  console.log(`${MACHINE}. The median image is ${basename(middleImage(setting))}, and the largest ${basename(setting.images.at(-1)!)}.`)
  for (const name of names) {
    const startedAt = performance.now()
    try {
      const rows = (await PARTS[name](setting)).map(([what, figure, target = '']) => [what, figure, target])
      console.log(`\n${markdownTable([[name, 'Figure', 'Target'], ...rows])}`)
    } catch (error) {
      console.log(`\n${name} failed: ${messageOf(error)}`)
      process.exitCode = 1
    }
    await dsh?.halt()
    console.error(`(${name} took ${Math.round((performance.now() - startedAt) / 1000)} s)`)
  }
  await dsh?.stop()
  rmSync(setting.folder, { recursive: true })
}

await main().catch((error: unknown) => {
  console.error(`bench: ${messageOf(error)}`)
  process.exitCode = 1
})
