import { EventEmitter } from 'node:events'
import { setPriority } from 'node:os'
import type { Config } from '../config.ts'
import type { Drawing } from '../drawing.ts'
import type { EngineStatus } from '../engines/chain.ts'
import type { ReadOptions } from '../engines/options.ts'
import { messageOf } from '../errors.ts'
import type { Analysis } from '../image/analyze.ts'
import type { Bounds, EncodedImage } from '../image/downscale.ts'
import { choosePages, type PageRanges, type Source } from '../sources/source.ts'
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
const BACKGROUND_PRIORITY = 10

function startWorker(background: boolean | undefined): Child<WorkerJobs> {
  const child = new Child<WorkerJobs>('worker')
  try {
    if (background && child.pid) setPriority(child.pid, BACKGROUND_PRIORITY)
  } catch {
    // We are already lower than that.
  }
  return child
}

/** Everything that touches pixels, done in a child process. Emits `read` when a read is asked for. */
export class Reader extends EventEmitter<{ read: [] }> {
  /** How the latest read went. */
  last?: { at: Date } & ({ reading: Reading } | { error: string })
  private readonly config: Config
  private readonly runner: Runner<WorkerJobs>
  private readonly openPdfs = new WeakMap<Child<WorkerJobs>, { data: WeakRef<Uint8Array>; pageCount: number }>()

  constructor(config: Config, { idleMs, background }: { idleMs?: number; background?: boolean } = {}) {
    super()
    this.config = config
    this.runner = new Runner(() => startWorker(background), idleMs)
  }

  get busy(): boolean {
    return this.runner.busy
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
    this.emit('read')
    let soFar: Reading | undefined
    try {
      const reading = await this.run(request, async turn => {
        const startedAt = performance.now()
        const timed = (page: Page): Reading => ({ ...page, ms: Math.round((performance.now() - startedAt) * 10) / 10 })
        // A chain that stops in time keeps the child, and its engines, alive.
        const deadline = Date.now() + timeoutMs - Math.min(1000, timeoutMs / 10)
        const job = { options: this.options(request.options), deadline, maxChars, overlay: request.overlay }
        return timed(await turn.call('read', { ...job, source: await this.prepare(turn, source) }, page => (soFar = timed(page))))
      }).catch((error: unknown) => {
        // The child hung or crashed while it looked for a better read.
        if (soFar && !request.signal?.aborted) return soFar
        throw error
      })
      this.last = { at: new Date(), reading }
      return reading
    } catch (error) {
      if (!request.signal?.aborted) this.last = { at: new Date(), error: messageOf(error) }
      throw error
    }
  }

  /** A source for each chosen page of a PDF, and how many pages it has. Anything else is one page. */
  async split(source: Source, ranges: PageRanges | undefined, ticket: Ticket): Promise<{ pages: [Source, ...Source[]]; pageCount?: number }> {
    if (source.kind !== 'pdf') return { pages: [source] }
    const pageCount = await this.run(ticket, turn => this.openPdf(turn, source.data))
    return { pages: choosePages(ranges, pageCount).map(page => ({ ...source, page })) as [Source], pageCount }
  }

  analyze(source: LazySource, grid: number | undefined, ticket: Ticket): Promise<Analysis> {
    return this.run(ticket, async turn => turn.call('analyze', { source: await this.prepare(turn, source), grid }))
  }

  downscale(source: LazySource, bounds: Bounds, ticket: Ticket): Promise<EncodedImage> {
    return this.run(ticket, async turn => turn.call('downscale', { source: await this.prepare(turn, source), bounds }))
  }

  draw(drawing: Drawing, ticket: Ticket): Promise<{ png: Uint8Array; width: number; height: number }> {
    return this.run(ticket, ({ call }) => call('draw', drawing))
  }

  /** Start the child and load the first engine. Never rejects: a read would meet the same fault, and report it. */
  async warm(): Promise<void> {
    if (this.busy) return
    await this.run({ lane: '' }, async ({ child }) => child.tell('warm', this.options())).catch(() => {})
  }

  status({ signal, selfTest }: { signal?: AbortSignal; selfTest?: boolean } = {}): Promise<EngineStatus[]> {
    return this.runner.run({ lane: '', signal }, STATUS_TIMEOUT_MS, ({ call }) => call('status', { options: this.options(), selfTest }))
  }

  close(): Promise<void> {
    return this.runner.close()
  }

  private async prepare(turn: Turn<WorkerJobs>, lazy: LazySource): Promise<Source> {
    const source = typeof lazy === 'function' ? await lazy(turn.signal) : lazy
    if (source.kind !== 'pdf') return source
    await this.openPdf(turn, source.data)
    return { ...source, data: new Uint8Array() }
  }

  /** A child keeps the last PDF open, so its bytes cross once and not for every page. */
  private async openPdf({ call, child }: Turn<WorkerJobs>, data: Uint8Array): Promise<number> {
    const open = this.openPdfs.get(child)
    if (open?.data.deref() === data) return open.pageCount
    this.openPdfs.delete(child)
    const pageCount = await call('openPdf', data)
    this.openPdfs.set(child, { data: new WeakRef(data), pageCount })
    return pageCount
  }
}
