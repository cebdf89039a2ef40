// The child's end of child.ts.
import { Worker } from 'node:worker_threads'
import { messageOf } from '../errors.ts'
import type { Jobs, Reply, Request } from './child.ts'

// Inference blocks the main thread, so only another thread can notice at once that the parent has died.
const WATCHDOG = `
  const die = () => process.kill(-process.pid, 'SIGKILL')
  new (require('node:net').Socket)({ fd: 0, writable: false }).on('error', die).on('close', die).resume()
`

async function answer(jobs: Jobs, { job, input, quiet }: Request): Promise<void> {
  let outcome: { value: unknown } | { error: string }
  try {
    outcome = { value: await jobs[job]!(input as never) }
  } catch (error) {
    outcome = { error: messageOf(error) }
  }
  if (!quiet) process.send!({ ...outcome, rss: process.memoryUsage.rss() } satisfies Reply)
}

export function serve(jobs: Jobs): void {
  // Windows ends a child with its parent.
  if (process.platform !== 'win32') new Worker(WATCHDOG, { eval: true, execArgv: [] }).unref()
  let previous = Promise.resolve()
  process.on('message', (request: Request) => (previous = previous.then(() => answer(jobs, request))))
}
