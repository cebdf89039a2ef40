// Usage: npm run bench:history [-- ENTRIES]
// Times history search through the process that dsh uses, and the cost of watching a desktop on which nothing changes.
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { parseConfig } from '../src/config.ts'
import type { Entry, Filter } from '../src/history/entry.ts'
import { History } from '../src/history/index.ts'
import { jobs } from '../src/history/store.ts'
import { packageFile } from '../src/package.ts'
import { DESKTOP_PROGRAMS, startDesktop } from '../test/support/desktop.ts'
import { lacks } from '../test/support/programs.ts'

const ENTRIES = Number(process.argv[2] ?? 100_000)
const LINES_PER_ENTRY = 10
const SEARCHES: [string, Filter?][] = [
  ['return'], ['127.0.0.1'], ['timeoutMs'], ['图'], ['图片'], ['鑫淼'], ['=>'], ['nowhere_to_be_found'], ['"return const export"'],
  ['const AND image NOT return'], ['const NOT const'], ['error OR 失败'], ['const', { app: 'rare' }], ['const', { access: { workspace: '/none', screen: false } }],
]

const { config } = parseConfig({ watch: { enabled: true, pauseMs: 0 } })
const home = (process.env.DSH_HOME = mkdtempSync(join(tmpdir(), 'readshot-bench-')))
const history = new History(config)

/** Entries are random lines of this project's own code and documents, in English and Chinese. */
async function fill(): Promise<void> {
  const sources = readdirSync(packageFile('src'), { recursive: true, encoding: 'utf8' }).filter(name => name.endsWith('.ts')).map(name => join('src', name))
  const linesOf = (files: string[]): string[] => files.flatMap(file => readFileSync(packageFile(file), 'utf8').split('\n')).filter(line => line.trim())
  const [english, chinese] = [linesOf([...sources, 'USAGE.md']), linesOf(['README.zh-CN.md'])]
  let seed = 1
  const pick = (lines: string[]): string => lines[(seed = (seed * 48271) % 2147483647) % lines.length]!
  for (let done = 0; done < ENTRIES; done += 2000) {
    const entries = Array.from({ length: Math.min(2000, ENTRIES - done) }, (_, index): Entry => ({
      at: Date.now(),
      source: 'window',
      app: done + index === 0 ? 'Rare' : pick(['Code', 'Terminal', 'Google Chrome', '微信']),
      text: Array.from({ length: LINES_PER_ENTRY }, (_line, row) => pick(row % 5 === 0 ? chinese : english)).join('\n'),
    }))
    await jobs.add({ file: history.file, since: 0, entries })
  }
}

async function timeSearches(): Promise<void> {
  await history.count()
  const stalls = monitorEventLoopDelay({ resolution: 1 })
  stalls.enable()
  for (const [query, filter] of SEARCHES) {
    const times: number[] = []
    let hits = 0
    const cpuBefore = cpuSeconds()
    for (let run = 0; run < 7; run++) {
      const startedAt = performance.now()
      hits = (await history.search(query, filter)).length
      times.push(performance.now() - startedAt)
    }
    const [median, cpu] = [times.sort((a, b) => a - b)[3]!, ((cpuSeconds() - cpuBefore) / times.length) * 1000].map(ms => ms.toFixed(0).padStart(4))
    console.log(`${median} ms ${cpu} ms of CPU  ${String(hits).padStart(2)} hits  ${query} ${filter ? JSON.stringify(filter) : ''}`)
  }
  const [startedAt, cpuBefore] = [performance.now(), cpuSeconds()]
  await history.forget({ app: 'rare' })
  console.log(`Erasing, which rewrites the index: ${((performance.now() - startedAt) / 1000).toFixed(1)} s, ${(cpuSeconds() - cpuBefore).toFixed(1)} s of CPU`)
  console.log(`Longest stall of the caller's event loop: ${(stalls.max / 1e6).toFixed(1)} ms`)
}

/** Of this process and its children, the X server among them. Linux counts it in hundredths. */
function cpuSeconds(): number {
  if (process.platform !== 'linux') return NaN
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').split(' ').filter(Boolean)
  const fields = [process.pid, ...children].map(pid => readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' '))
  return fields.reduce((sum, stat) => sum + Number(stat[11]) + Number(stat[12]), 0) / 100
}

async function timeWatching(): Promise<void> {
  const SCANS = 10
  const { windows, intervalMs } = config.watch
  const desktop = await startDesktop('1920x1080')
  process.env.DISPLAY = desktop.env.DISPLAY
  delete process.env.WAYLAND_DISPLAY
  try {
    for (let index = 0; index < windows; index++) await desktop.open('Terminal', `window ${index}`, 'Nothing changes here', '140x36+0+0')
    await history.scan({ limit: windows })
    const before = cpuSeconds()
    for (let scan = 0; scan < SCANS; scan++) {
      if ((await history.scan({ limit: windows })).unchanged !== windows) throw new Error('a window changed')
    }
    const ms = ((cpuSeconds() - before) / SCANS) * 1000
    console.log(`An unchanged 1080p desktop of ${windows} large windows: ${ms.toFixed(0)} ms of CPU a scan, ${((100 * ms) / intervalMs).toFixed(2)}% of a core`)
  } finally {
    await desktop.stop()
  }
}

try {
  await fill()
  console.log(`${ENTRIES} entries of ${LINES_PER_ENTRY} lines, ${Math.round(statSync(history.file).size / 1e6)} MB. Median of 7 searches:`)
  await timeSearches()
  if (process.platform === 'linux' && !lacks(...DESKTOP_PROGRAMS)) await timeWatching()
} finally {
  await history.close()
  rmSync(home, { recursive: true })
}
