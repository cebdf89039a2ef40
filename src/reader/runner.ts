import { setMaxListeners } from 'node:events'
import type { Call, Child, Jobs } from './child.ts'
import { FairQueue } from './queue.ts'

export interface Ticket {
  /** Who is asking, such as a chat's id. Lanes take turns. */
  lane: string
  signal?: AbortSignal
}

export interface Turn<J extends Jobs> {
  call: Call<J>
  child: Child<J>
  signal: AbortSignal
}

const IDLE_MS = 10 * 60_000

/** Keeps a child process for as long as it is wanted, and lends it to one task at a time. */
export class Runner<J extends Jobs> {
  private readonly queue = new FairQueue()
  private readonly closing = new AbortController()
  private readonly start: () => Child<J>
  private readonly idleMs: number
  private child?: Child<J>
  private idleTimer?: NodeJS.Timeout

  constructor(start: () => Child<J>, idleMs: number = IDLE_MS) {
    this.start = start
    this.idleMs = idleMs
    setMaxListeners(0, this.closing.signal)
  }

  get busy(): boolean {
    return this.queue.busy
  }

  /** The timeout starts when the task does. Once it has passed, or the ticket is aborted, the child is killed. */
  async run<T>({ lane, signal }: Ticket, timeoutMs: number, task: (turn: Turn<J>) => Promise<T>): Promise<T> {
    const stop = new AbortController()
    const causes = [this.closing.signal, ...(signal ? [signal] : [])]
    const follow = (): void => stop.abort(causes.find(cause => cause.aborted)?.reason)
    for (const cause of causes) cause.throwIfAborted()
    for (const cause of causes) cause.addEventListener('abort', follow)
    try {
      return await this.queue.run(lane, stop.signal, () => this.lend(stop, timeoutMs, task))
    } finally {
      for (const cause of causes) cause.removeEventListener('abort', follow)
    }
  }

  async close(): Promise<void> {
    this.closing.abort(new Error('readshot was unloaded'))
    clearTimeout(this.idleTimer)
    await this.child?.close()
  }

  private async lend<T>(stop: AbortController, timeoutMs: number, task: (turn: Turn<J>) => Promise<T>): Promise<T> {
    const { signal } = stop
    signal.throwIfAborted()
    clearTimeout(this.idleTimer)
    const child = this.child?.alive ? this.child : (this.child = this.start())
    const deadline = setTimeout(() => stop.abort(new Error(`timed out after ${timeoutMs} ms`)), timeoutMs)
    try {
      const call = ((job, input, onInterim) => child.call(job, input, signal, onInterim)) as Call<J>
      return await untilAborted(task({ call, child, signal }), signal)
    } finally {
      clearTimeout(deadline)
      if (child.bloated) await child.close()
      else if (child.alive) this.idleTimer = setTimeout(() => void child.close(), this.idleMs).unref()
    }
  }
}

/** Stop waiting for `work` when `signal` aborts, whether or not the work notices. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason)
    if (signal?.aborted) abort()
    signal?.addEventListener('abort', abort)
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort))
  })
}
