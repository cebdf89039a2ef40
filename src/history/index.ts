import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Config } from '../config.ts'
import { messageOf } from '../errors.ts'
import { inDshHome } from '../paths.ts'
import { Child } from '../reader/child.ts'
import type { Reader, Reading } from '../reader/index.ts'
import { Runner } from '../reader/runner.ts'
import type { WindowInfo } from '../sources/source.ts'
import type { Entry, EntrySource, Filter, Hit } from './entry.ts'
import { isExcluded, Scanner, type ScanResult, toEntry } from './scanner.ts'
import type { HistoryJobs, Where } from './store.ts'

export type SnapshotWindow = WindowInfo & Partial<Pick<Entry, 'at' | 'text' | 'blocks'>>

type Job = keyof HistoryJobs
export type Ask = <Name extends Job>(
  job: Name,
  input: Omit<Parameters<HistoryJobs[Name]>[0], keyof Where>,
  signal?: AbortSignal,
) => ReturnType<HistoryJobs[Name]>

const DAY_MS = 86_400_000
const JOB_TIMEOUT_MS = 300_000
const OFF = 'history is off; set history.enabled or watch.enabled in the config'

/** Stored reads, and scans of the desktop. Nothing starts and no file is made until one of these is used. */
export class History {
  readonly file: string = inDshHome('readshot', 'history.sqlite')
  /** Why the last write failed, until one works. */
  problem?: string
  private readonly config: Config
  private readonly runner = new Runner(() => new Child<HistoryJobs>('history'))
  private readonly scanner: Scanner
  private writing: Promise<unknown> = Promise.resolve()

  /** Scans give way to `foreground`. */
  constructor(config: Config, foreground?: Reader) {
    this.config = config
    this.scanner = new Scanner(config, this.ask, foreground)
  }

  get enabled(): boolean {
    return this.config.history.enabled || this.config.watch.enabled
  }

  private readonly ask = ((job, input, signal) => {
    // With history off, the config says nothing about how long the file's entries were meant to last.
    const since = this.enabled ? Math.round(Date.now() - this.config.history.retentionDays * DAY_MS) : 0
    return this.runner.run({ lane: job, signal }, JOB_TIMEOUT_MS, ({ call }) => call(job, { ...input, file: this.file, since } as never))
  }) as Ask

  private async write(work: Promise<unknown>): Promise<void> {
    const settled = work.then(() => undefined, messageOf)
    this.writing = Promise.all([this.writing, settled]).then(() => {})
    this.problem = await settled
  }

  /** Never rejects, and need not be awaited: a read must not depend on the disk. */
  async record(reading: Reading, source: EntrySource, workspace?: string): Promise<void> {
    if (!this.config.history.enabled || !reading.text || (reading.window && isExcluded(reading.window, this.config.watch))) return
    await this.write(this.ask('add', { entries: [{ ...toEntry(reading, source), workspace }] }))
  }

  /** Delete what has expired. Never rejects. */
  async prune(): Promise<void> {
    if (this.enabled && existsSync(this.file)) await this.ask('prune', {}).catch((error: unknown) => (this.problem = messageOf(error)))
  }

  /** With `live`, scan first and search only what the windows show now. */
  async search(query: string, { live, signal, ...filter }: Filter & { live?: boolean; signal?: AbortSignal } = {}): Promise<Hit[]> {
    const windows = live ? (await this.scan({ signal })).windows : undefined
    return this.ask('search', { ...filter, query, windows }, signal)
  }

  /** Newest first. */
  list({ signal, ...filter }: Filter & { window?: number; signal?: AbortSignal } = {}): Promise<Entry[]> {
    return this.ask('list', filter, signal)
  }

  /** The visible windows, front to back, each with its text as of the last scan that reached it. */
  async snapshot({ signal }: { signal?: AbortSignal } = {}): Promise<SnapshotWindow[]> {
    if (!this.enabled) throw new Error(OFF)
    const windows = await this.scanner.visibleWindows(signal)
    const latest = await this.ask('latest', { windows }, signal)
    return windows.map((window, index) => ({ ...window, at: latest[index]?.at, text: latest[index]?.text, blocks: latest[index]?.blocks }))
  }

  async scan({ limit = this.config.watch.deepWindows, signal }: { limit?: number; signal?: AbortSignal } = {}): Promise<ScanResult> {
    if (!this.enabled) throw new Error(OFF)
    return this.scanner.scan(limit, signal)
  }

  forget(filter: { query?: string; app?: string }): Promise<number> {
    return this.ask('forget', filter)
  }

  count(signal?: AbortSignal): Promise<number> {
    return this.ask('count', {}, signal)
  }

  async close(): Promise<void> {
    await Promise.all([this.scanner.close(), Promise.race([this.writing, sleep(2000, undefined, { ref: false })])])
    await this.runner.close()
  }
}
