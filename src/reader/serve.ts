// The child's end of child.ts.
import { setImmediate } from 'node:timers/promises'
import { Worker } from 'node:worker_threads'
import { messageOf } from '../errors.ts'
import { collectGarbage } from '../garbage.ts'
import type { Interim, Jobs, Reply, Request, SendInterim } from './child.ts'

// Inference blocks the main thread, so only another thread can notice at once that the parent has died.
const WATCHDOG = `
  const die = () => process.kill(-process.pid, 'SIGKILL')
  new (require('node:net').Socket)({ fd: 0, writable: false }).on('error', die).on('close', die).resume()
`

/** What one job, or many, may leave behind. Collecting after every small image would slow a batch. */
const [ONE_JOB_BYTES, ALL_JOBS_BYTES] = [20 * 2 ** 20, 80 * 2 ** 20]
let [lastBytes, leanBytes] = [0, 0]

/** V8 would keep one large image's pixels through the next. */
async function freePixels(): Promise<void> {
  const before = lastBytes
  lastBytes = process.memoryUsage().external
  leanBytes = Math.min(leanBytes, lastBytes)
  if (lastBytes - before < ONE_JOB_BYTES && lastBytes - leanBytes < ALL_JOBS_BYTES) return
  // Native buffers are freed a turn after one collection, and counted as free after the next.
  collectGarbage()
  await setImmediate()
  collectGarbage()
  lastBytes = leanBytes = process.memoryUsage().external
}

// Waits until it is written, since what follows may block this thread for good.
const sendInterim: SendInterim = interim => new Promise(resolve => process.send!({ interim } satisfies Interim, () => resolve()))

async function answer(jobs: Jobs, { job, input, quiet }: Request): Promise<void> {
  let outcome: { value: unknown } | { error: string }
  try {
    outcome = { value: await jobs[job]!(input as never, sendInterim) }
  } catch (error) {
    outcome = { error: messageOf(error) }
  }
  if (!quiet) process.send!({ ...outcome, rss: process.memoryUsage.rss() } satisfies Reply)
  await freePixels()
}

export function serve(jobs: Jobs): void {
  // Windows ends a child with its parent.
  if (process.platform !== 'win32') new Worker(WATCHDOG, { eval: true, execArgv: [] }).unref()
  let previous = Promise.resolve()
  process.on('message', (request: Request) => (previous = previous.then(() => answer(jobs, request))))
}
