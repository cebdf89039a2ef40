import { setTimeout as sleep } from 'node:timers/promises'
import type { WatchConfig } from '../config.ts'
import { messageOf } from '../errors.ts'
import type { History } from './index.ts'

const PRUNE_INTERVAL_MS = 3_600_000
/** Long enough to stay out of the way of dsh's own boot. */
const START_DELAY_MS = 2000

/** Deletes expired entries and, if asked to, watches the screen, until `stop` is called. */
export class Schedule {
  /** What went wrong in the last scan. */
  problem?: string
  private readonly stopping = new AbortController()

  constructor(history: History, watch: WatchConfig) {
    if (history.enabled) void this.repeat(PRUNE_INTERVAL_MS, () => history.prune())
    if (!watch.enabled) return
    let deepDueAt = 0
    void this.repeat(Math.min(watch.intervalMs, watch.deepIntervalMs), async () => {
      const deep = Date.now() >= deepDueAt
      if (deep) deepDueAt = Date.now() + watch.deepIntervalMs
      const scan = history.scan({ limit: deep ? watch.deepWindows : watch.windows, signal: this.stopping.signal })
      this.problem = await scan.then(({ failures }) => failures[0], messageOf)
    })
  }

  stop(): void {
    this.stopping.abort()
  }

  /** The interval runs from the end of one task to the start of the next, so tasks never pile up. */
  private async repeat(intervalMs: number, task: () => Promise<void>): Promise<void> {
    const pause = (ms: number): Promise<boolean> => sleep(ms, true, { signal: this.stopping.signal, ref: false }).catch(() => false)
    for (let delay = START_DELAY_MS; await pause(delay); delay = intervalMs) await task()
  }
}
