// Times history search through the process that dsh uses, and the cost of watching a desktop on which nothing changes.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { parseConfig } from '../../src/config.ts'
import type { Entry, Filter } from '../../src/history/entry.ts'
import { History } from '../../src/history/index.ts'
import { jobs } from '../../src/history/store.ts'
import { packageFile } from '../../src/package.ts'
import { DESKTOP_PROGRAMS, startDesktop } from '../../test/support/desktop.ts'
import { lacks } from '../../test/support/programs.ts'
import { atMost, medianOf, ms, type Part, type Row } from './setting.ts'

const LINES_PER_ENTRY = 10
const SEARCHES: [string, Filter?][] = [
  ['return'], ['127.0.0.1'], ['timeoutMs'], ['图'], ['图片'], ['鑫淼'], ['=>'], ['nowhere_to_be_found'], ['"return const export"'],
  ['const AND image NOT return'], ['const NOT const'], ['error OR 失败'], ['const', { app: 'rare' }], ['const', { access: { workspace: '/none', screen: false } }],
]

const { config } = parseConfig({ watch: { enabled: true, pauseMs: 0 } })

/** Entries are random lines of this project's own code and documents, in English and Chinese. */
async function fill(file: string, count: number): Promise<void> {
  const sources = readdirSync(packageFile('src'), { recursive: true, encoding: 'utf8' }).filter(name => name.endsWith('.ts')).map(name => join('src', name))
  const linesOf = (files: string[]): string[] => files.flatMap(file => readFileSync(packageFile(file), 'utf8').split('\n')).filter(line => line.trim())
  const [english, chinese] = [linesOf([...sources, 'USAGE.md']), linesOf(['README.zh-CN.md'])]
  let seed = 1
  const pick = (lines: string[]): string => lines[(seed = (seed * 48271) % 2147483647) % lines.length]!
  for (let done = 0; done < count; done += 2000) {
    const entries = Array.from({ length: Math.min(2000, count - done) }, (_, index): Entry => ({
      at: Date.now(),
      source: 'window',
      app: done + index === 0 ? 'Rare' : pick(['Code', 'Terminal', 'Google Chrome', '微信']),
      text: Array.from({ length: LINES_PER_ENTRY }, (_line, row) => pick(row % 5 === 0 ? chinese : english)).join('\n'),
    }))
    await jobs.add({ file, since: 0, entries })
  }
}

async function timeSearches(store: History, runs: number): Promise<Row[]> {
  await store.count()
  const stalls = monitorEventLoopDelay({ resolution: 1 })
  stalls.enable()
  const rows: Row[] = []
  for (const [query, filter] of SEARCHES) {
    let hits = 0
    const took = await medianOf(runs, async () => {
      const startedAt = performance.now()
      hits = (await store.search(query, filter)).length
      return performance.now() - startedAt
    })
    rows.push([`Search ${query}${filter ? `, by ${Object.keys(filter)}` : ''} (${hits} hits)`, ms(took), atMost(took, 50, ' ms')])
  }
  const startedAt = performance.now()
  await store.forget({ app: 'rare' })
  stalls.disable()
  return [...rows, ['Erasing, which rewrites the index', ms(performance.now() - startedAt)], ["Longest stall of the caller's event loop", ms(stalls.max / 1e6)]]
}

/** Of this process and its children, the X server among them. Linux counts it in hundredths. */
function cpuSeconds(): number {
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').split(' ').filter(Boolean)
  const fields = [process.pid, ...children].map(pid => readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' '))
  return fields.reduce((sum, stat) => sum + Number(stat[11]) + Number(stat[12]), 0) / 100
}

async function timeWatching(store: History): Promise<Row> {
  const SCANS = 10
  const { windows, intervalMs } = config.watch
  const desktop = await startDesktop('1920x1080')
  process.env.DISPLAY = desktop.env.DISPLAY
  delete process.env.WAYLAND_DISPLAY
  try {
    for (let index = 0; index < windows; index++) await desktop.open('Terminal', `window ${index}`, 'Nothing changes here', '140x36+0+0')
    await store.scan({ limit: windows })
    const before = cpuSeconds()
    for (let scan = 0; scan < SCANS; scan++) {
      if ((await store.scan({ limit: windows })).unchanged !== windows) throw new Error('a window changed')
    }
    const cpuMs = ((cpuSeconds() - before) / SCANS) * 1000
    const percent = (100 * cpuMs) / intervalMs
    return [`Watching ${windows} unchanged windows at 1080p`, `${ms(cpuMs)} of CPU a scan, ${percent.toFixed(2)}% of a core`, atMost(percent, 1, '%')]
  } finally {
    await desktop.stop()
  }
}

export const history: Part = async ({ counts: { entries, runs } }) => {
  const store = new History(config)
  try {
    await fill(store.file, entries)
    return [
      [`${entries} entries of ${LINES_PER_ENTRY} lines`, `${Math.round(statSync(store.file).size / 1e6)} MB`],
      ...(await timeSearches(store, runs)),
      ...(process.platform === 'linux' && !lacks(...DESKTOP_PROGRAMS) ? [await timeWatching(store)] : []),
    ]
  } finally {
    await store.close()
  }
}
