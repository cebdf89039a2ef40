// The networks run in threads that each take a whole band of the image. ONNX Runtime's own threads would share out only
// the matrix products, and spin through everything else.
import { once } from 'node:events'
import { availableParallelism } from 'node:os'
import type { Worker } from 'node:worker_threads'
import { messageOf } from '../../errors.ts'
import { startThread } from '../../package.ts'
import type { Raster } from '../../page.ts'
import { EngineUnavailable } from '../engine.ts'
import type { ThreadJobs } from './thread.ts'

/** Each holds its own copy of the networks, so memory sets the limit. */
const MOST_THREADS = 3

interface Thread {
  worker: Worker
  /** Shared with the worker, and used for every band, since fresh copies would pile up until it collected them. */
  pixels: Buffer
}

export class Threads {
  /** A thread has crashed, and the rest should be replaced with it. */
  broken = false
  private readonly workers: Worker[] = []
  private readonly free: Thread[] = []
  private readonly waiting: ((thread: Thread) => void)[] = []

  /** Resolves when the first is ready. The others start then, and reuse the code that it has compiled. */
  static async start(): Promise<Threads> {
    const threads = new Threads()
    await threads.add().catch((cause: unknown) => {
      throw new EngineUnavailable(messageOf(cause), { cause })
    })
    for (let count = 1; count < Math.min(MOST_THREADS, availableParallelism()); count++) threads.add().catch(() => {})
    return threads
  }

  /** Runs a job on the rows of an image from `top` to `bottom`. They are copied only when a thread is free, which keeps memory flat. */
  async run<Name extends keyof ThreadJobs>(
    job: Name,
    { data, width }: Raster,
    [top, bottom]: [number, number],
    details: Parameters<ThreadJobs[Name]>[1],
    signal: AbortSignal,
  ): Promise<Awaited<ReturnType<ThreadJobs[Name]>>> {
    const thread = this.free.pop() ?? await new Promise<Thread>(resolve => this.waiting.push(resolve))
    try {
      signal.throwIfAborted()
      if (this.broken) throw new Error('a thread of the screen engine has crashed')
      const rows = Buffer.from(data.buffer, data.byteOffset + top * width * 3, (bottom - top) * width * 3)
      if (rows.length > thread.pixels.length) thread.pixels = Buffer.from(new SharedArrayBuffer(2 * rows.length))
      const band = { data: thread.pixels.subarray(0, rows.copy(thread.pixels)), width, height: bottom - top }
      thread.worker.postMessage({ job, band, details })
      return (await once(thread.worker, 'message'))[0]
    } finally {
      this.release(thread)
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map(worker => worker.terminate()))
  }

  private async add(): Promise<void> {
    const worker = startThread('screen', 'engines/screen/thread.ts')
    this.workers.push(worker)
    await once(worker, 'message')
    worker.on('error', () => (this.broken = true)).unref()
    this.release({ worker, pixels: Buffer.alloc(0) })
  }

  private release(thread: Thread): void {
    if (this.waiting.length > 0) this.waiting.shift()!(thread)
    else this.free.push(thread)
  }
}

/** Into how many pieces to cut work. It does not follow the machine's cores, so that every machine reads an image alike. */
export function countPieces(amount: number, least: number, most: number): number {
  return amount < 2 * least ? 1 : 2 * Math.ceil(amount / (2 * most))
}
