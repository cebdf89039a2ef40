// The networks run in threads that each take a whole piece of the image. ONNX Runtime's own threads would share out only
// the matrix products, and spin through everything else.
import { once } from 'node:events'
import { availableParallelism } from 'node:os'
import type { Worker } from 'node:worker_threads'
import { messageOf } from '../../errors.ts'
import { crop } from '../../image/transform.ts'
import { startThread } from '../../package.ts'
import type { Box, Raster } from '../../page.ts'
import { EngineUnavailable } from '../engine.ts'
import type { ThreadJobs } from './thread.ts'

/** Each holds its own copy of the networks, so memory sets the limit. */
const MOST_THREADS = 3

export class Threads {
  /** A thread has crashed, and the rest should be replaced with it. */
  broken = false
  private readonly all = Array.from({ length: Math.min(MOST_THREADS, availableParallelism()) }, () => startThread('screen', 'engines/screen/thread.ts'))
  private readonly free = [...this.all]
  private readonly waiting: ((thread: Worker) => void)[] = []

  static async start(): Promise<Threads> {
    const threads = new Threads()
    for (const thread of threads.all) thread.on('error', () => (threads.broken = true)).unref()
    try {
      await Promise.all(threads.all.map(thread => once(thread, 'message')))
      return threads
    } catch (cause) {
      await threads.close()
      throw new EngineUnavailable(messageOf(cause), { cause })
    }
  }

  /** Runs a job on one region of an image. The region is copied only when a thread is free, which keeps memory flat. */
  async run<Name extends keyof ThreadJobs>(
    job: Name,
    image: Raster,
    region: Box,
    details: Parameters<ThreadJobs[Name]>[1],
    signal: AbortSignal,
  ): Promise<Awaited<ReturnType<ThreadJobs[Name]>>> {
    const thread = this.free.pop() ?? await new Promise<Worker>(resolve => this.waiting.push(resolve))
    try {
      signal.throwIfAborted()
      if (this.broken) throw new Error('a thread of the screen engine has crashed')
      const piece = crop(image, region)
      const data = piece.data.buffer === image.data.buffer ? new Uint8Array(piece.data) : piece.data
      thread.postMessage({ job, piece: { ...piece, data }, details }, [data.buffer as ArrayBuffer])
      return (await once(thread, 'message'))[0]
    } finally {
      if (this.waiting.length > 0) this.waiting.shift()!(thread)
      else this.free.push(thread)
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.all.map(thread => thread.terminate()))
  }
}

/** Into how many pieces to cut work. It does not follow the machine's cores, so that every machine reads an image alike. */
export function countPieces(amount: number, least: number, most: number): number {
  return amount < 2 * least ? 1 : 2 * Math.ceil(amount / (2 * most))
}
