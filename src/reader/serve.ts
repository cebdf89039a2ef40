// The child's end of child.ts.
import { setImmediate } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { Worker } from 'node:worker_threads'
import { messageOf } from '../errors.ts'
import type { Interim, Jobs, Reply, Request, SendInterim } from './child.ts'

// Inference blocks the main thread, so only another thread can notice at once that the parent has died.
const WATCHDOG = `
  const die = () => process.kill(-process.pid, 'SIGKILL')
  new (require('node:net').Socket)({ fd: 0, writable: false }).on('error', die).on('close', die).resume()
`

const COLLECT_AFTER_BYTES = 80 * 2 ** 20
let leanBytes = 0

/** Pixels lie outside the JavaScript heap, so V8 would keep one large image's through the next. */
async function collectGarbage(): Promise<void> {
  const bytes = process.memoryUsage().external
  leanBytes = Math.min(leanBytes, bytes)
  if (bytes - leanBytes < COLLECT_AFTER_BYTES) return
  setFlagsFromString('--expose-gc')
  // Native buffers are freed a turn after one collection, and counted as free after the next.
  runInNewContext('gc()')
  await setImmediate()
  runInNewContext('gc()')
  leanBytes = process.memoryUsage().external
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
  await collectGarbage()
}

export function serve(jobs: Jobs): void {
  // Windows ends a child with its parent.
  if (process.platform !== 'win32') new Worker(WATCHDOG, { eval: true, execArgv: [] }).unref()
  let previous = Promise.resolve()
  process.on('message', (request: Request) => (previous = previous.then(() => answer(jobs, request))))
}
