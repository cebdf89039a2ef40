import { setTimeout as sleep } from 'node:timers/promises'
import type { Config, WatchConfig } from '../config.ts'
import { messageOf } from '../errors.ts'
import { Reader, type Reading, type Ticket } from '../reader/index.ts'
import { FairQueue } from '../reader/queue.ts'
import type { WindowInfo } from '../sources/source.ts'
import type { Entry, EntrySource } from './entry.ts'
import type { Ask } from './index.ts'

export interface ScanResult {
  windows: WindowInfo[]
  read: number
  unchanged: number
  /** Why each window that could not be read could not. */
  failures: string[]
}

/** Titles count too, since a password manager can be a browser tab. */
export function isExcluded({ app, title }: WindowInfo, { excludeApps }: WatchConfig): boolean {
  const name = `${app}\n${title}`.toLowerCase()
  return excludeApps.some(excluded => name.includes(excluded.toLowerCase()))
}

export function toEntry({ text, blocks, window }: Reading, source: EntrySource): Entry {
  const entry = { at: Date.now(), source, text }
  return window ? { ...entry, window: window.id, app: window.app, title: window.title, frame: window.frame, hash: window.hash, blocks } : entry
}

/** Reads windows in a process of its own, so that dropping a scan never costs the user a warm engine. */
export class Scanner {
  private readonly config: WatchConfig
  private readonly ask: Ask
  private readonly foreground: Reader | undefined
  private readonly reader: Reader
  private readonly scans = new FairQueue()
  private readonly closing = new AbortController()

  constructor(config: Config, ask: Ask, foreground: Reader | undefined) {
    this.config = config.watch
    this.ask = ask
    this.foreground = foreground
    const engines = config.watch.accuracy === 'fast' ? (['screen'] as const) : config.engines
    this.reader = new Reader({ ...config, engines }, { background: foreground !== undefined })
  }

  async visibleWindows(signal?: AbortSignal): Promise<WindowInfo[]> {
    const windows = await this.reader.run({ lane: '', signal }, ({ call }) => call('listWindows', undefined))
    return windows.filter(window => !isExcluded(window, this.config))
  }

  /** Read and store the frontmost windows whose pixels have changed. */
  scan(limit: number, signal: AbortSignal = this.closing.signal): Promise<ScanResult> {
    return this.scans.run('', signal, async () => {
      const windows = (await this.visibleWindows(signal)).slice(0, limit)
      const latest = await this.ask('latest', { windows }, signal)
      const result: ScanResult = { windows, read: 0, unchanged: 0, failures: [] }
      for (const [index, window] of windows.entries()) {
        if (index > 0) await sleep(this.config.pauseMs, undefined, { signal })
        let reading: Reading | undefined
        try {
          reading = await this.givingWay(signal, ticket => this.readIfChanged(window, latest[index]?.hash, ticket))
        } catch (error) {
          for (const stop of [signal, this.closing.signal]) stop.throwIfAborted()
          result.failures.push(`window ${window.id}: ${messageOf(error)}`)
          continue
        }
        result[reading ? 'read' : 'unchanged']++
        // The window may have turned into something excluded since it was listed.
        if (reading && !isExcluded(reading.window!, this.config)) await this.ask('add', { entries: [toEntry(reading, 'watch')] }, signal)
      }
      return result
    })
  }

  close(): Promise<void> {
    this.closing.abort()
    return this.reader.close()
  }

  private async readIfChanged({ id }: WindowInfo, knownHash: string | undefined, ticket: Ticket): Promise<Reading | undefined> {
    if (knownHash && knownHash === (await this.reader.run(ticket, ({ call }) => call('hashWindow', id)))) return undefined
    return this.reader.read({ kind: 'window', window: String(id) }, ticket)
  }

  /** Wait until the user's reads are done, and start again if another arrives. */
  private async givingWay<T>(signal: AbortSignal, task: (ticket: Ticket) => Promise<T>): Promise<T> {
    for (;;) {
      while (this.foreground?.busy) await sleep(200, undefined, { signal })
      signal.throwIfAborted()
      const attempt = new AbortController()
      const interrupt = (): void => attempt.abort()
      this.foreground?.on('read', interrupt)
      signal.addEventListener('abort', interrupt)
      try {
        return await task({ lane: '', signal: attempt.signal })
      } catch (error) {
        if (!attempt.signal.aborted) throw error
      } finally {
        this.foreground?.off('read', interrupt)
        signal.removeEventListener('abort', interrupt)
      }
    }
  }
}
