import type { Config } from '../config.ts'
import type { EngineStatus } from '../engines/chain.ts'
import type { ReadOptions } from '../engines/options.ts'
import { messageOf } from '../errors.ts'
import type { Source } from '../sources/source.ts'
import type { WorkerJobs } from '../worker/jobs.ts'
import type { Page } from '../worker/read.ts'
import { Child } from './child.ts'
import { Runner, type Ticket, type Turn } from './runner.ts'

export type { Ticket }

export interface Reading extends Page {
  /** The whole time from the image's bytes to its text, without any wait in the queue. */
  ms: number
}

export interface ReadRequest extends Ticket {
  options?: Partial<ReadOptions>
  /** Also draw the layout on the image. */
  overlay?: boolean
}

/** A function is called only when its turn comes, so that a long queue holds no image in memory. */
export type LazySource = Source | ((signal: AbortSignal) => Promise<Source>)

/** Checking every engine is not held to `timeoutMs`, which is for one image. */
const STATUS_TIMEOUT_MS = 60_000

/** Everything that touches pixels, done in a child process. */
export class Reader {
  /** How the latest read went. */
  last?: { at: Date } & ({ reading: Reading } | { error: string })
  private readonly config: Config
  private readonly runner: Runner<WorkerJobs>

  constructor(config: Config, { idleMs }: { idleMs?: number } = {}) {
    this.config = config
    this.runner = new Runner(() => new Child('worker'), idleMs)
  }

  options(changes: Partial<ReadOptions> = {}): ReadOptions {
    const { language = this.config.language, psm = this.config.psm, engines = this.config.engines } = changes
    return { language, psm, engines, tessdataDir: this.config.tessdataDir }
  }

  run<T>(ticket: Ticket, task: (turn: Turn<WorkerJobs>) => Promise<T>): Promise<T> {
    return this.runner.run(ticket, this.config.timeoutMs, task)
  }

  async read(source: LazySource, request: ReadRequest): Promise<Reading> {
    const { timeoutMs, maxChars } = this.config
    try {
      const reading = await this.run(request, async ({ call, signal }) => {
        const startedAt = performance.now()
        // The chain must hand over its best read so far before the child is killed.
        const deadline = Date.now() + timeoutMs - Math.min(1000, timeoutMs / 10)
        const loaded = typeof source === 'function' ? await source(signal) : source
        const page = await call('read', { source: loaded, options: this.options(request.options), deadline, maxChars, overlay: request.overlay })
        return { ...page, ms: Math.round((performance.now() - startedAt) * 10) / 10 }
      })
      this.last = { at: new Date(), reading }
      return reading
    } catch (error) {
      if (!request.signal?.aborted) this.last = { at: new Date(), error: messageOf(error) }
      throw error
    }
  }

  /** Start the child and load the first engine. Never rejects: a read would meet the same fault, and report it. */
  async warm(): Promise<void> {
    if (this.runner.busy) return
    await this.run({ lane: '' }, async ({ child }) => child.tell('warm', this.options())).catch(() => {})
  }

  status({ signal, selfTest }: { signal?: AbortSignal; selfTest?: boolean } = {}): Promise<EngineStatus[]> {
    return this.runner.run({ lane: '', signal }, STATUS_TIMEOUT_MS, ({ call }) => call('status', { options: this.options(), selfTest }))
  }

  close(): Promise<void> {
    return this.runner.close()
  }
}
