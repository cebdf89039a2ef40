import { type ChildProcess, spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { dirname } from 'node:path'
import { entryArguments } from '../package.ts'

/** Hands the parent a result to use if the job never gives a better one. */
export type SendInterim = (value: unknown) => Promise<void>
/** The functions that a child offers. Arguments and results cross by structured clone. */
export type Jobs = Record<string, (input: never, sendInterim: SendInterim) => unknown>
export type Call<J extends Jobs> = <Name extends keyof J & string>(
  job: Name,
  input: Parameters<J[Name]>[0],
  onInterim?: (value: Awaited<ReturnType<J[Name]>>) => void,
) => Promise<Awaited<ReturnType<J[Name]>>>

export interface Request {
  job: string
  input: unknown
  /** Send no reply. */
  quiet?: true
}
export type Reply = { rss: number } & ({ value: unknown } | { error: string })
export type Interim = { interim: unknown }

/** WASM heaps never shrink, so a child that has grown past this is replaced. */
const RETIRE_ABOVE_BYTES = 500 * 2 ** 20
/** Left to itself, glibc holds on to freed pixels. */
const MALLOC = { MALLOC_ARENA_MAX: '2', MALLOC_MMAP_THRESHOLD_: String(2 ** 20), MALLOC_TRIM_THRESHOLD_: String(2 ** 22) }
const OWN_GROUP = process.platform !== 'win32'

/** One child process, which takes one call at a time. Once `alive` is false it is of no more use. */
export class Child<J extends Jobs> {
  alive = true
  bloated = false
  private readonly process: ChildProcess
  private readonly gone: Promise<void>
  private settle?: (reply: Reply | Error) => void
  private onInterim?: (value: never) => void
  private stderr = ''

  constructor(entry: Parameters<typeof entryArguments>[0]) {
    const child = spawn(process.execPath, entryArguments(entry), {
      // Not the user's folder, and not ours, which Windows could then not uninstall.
      cwd: dirname(process.execPath),
      // Desktop builds of dsh run on Electron.
      env: { ...MALLOC, ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      // Nothing is written to stdin: its closing tells the child that we have died.
      stdio: ['pipe', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
      detached: OWN_GROUP,
      windowsHide: true,
    })
    this.process = child
    child.stderr?.on('data', (chunk: Buffer) => (this.stderr = (this.stderr + chunk.toString()).slice(-4000)))
    child.on('message', (reply: Reply | Interim) => ('interim' in reply ? this.onInterim?.(reply.interim as never) : this.settle?.(reply)))
    this.gone = new Promise(resolve => {
      const end = (how: string): void => {
        const cause = /^.*(?:Error|panicked).*$/m.exec(this.stderr)?.[0].slice(0, 300)
        this.stop(new Error(`the ${entry} process ${how}${cause ? `: ${cause}` : ''}`))
        resolve()
      }
      child.on('error', error => end(`failed (${error.message})`))
      child.on('exit', (code, signal) => end(`stopped (${signal ?? `exit code ${code}`})`))
    })
    for (const handle of [child, child.channel, child.stdin as Socket | null, child.stderr as Socket | null]) handle?.unref()
  }

  get pid(): number | undefined {
    return this.process.pid
  }

  /** Inference cannot be interrupted, so aborting kills the child. */
  async call(job: string & keyof J, input: unknown, signal: AbortSignal, onInterim?: (value: never) => void): Promise<unknown> {
    signal.throwIfAborted()
    if (!this.alive) throw new Error('the child process has stopped')
    const abort = (): void => this.stop(new Error('cancelled'))
    signal.addEventListener('abort', abort)
    const reply = await new Promise<Reply | Error>(resolve => {
      this.settle = resolve
      this.onInterim = onInterim
      // If the channel is broken, the exit event follows with a better reason.
      if (this.process.connected) this.process.send({ job, input } satisfies Request, () => {})
    }).finally(() => {
      signal.removeEventListener('abort', abort)
      this.settle = this.onInterim = undefined
    })
    signal.throwIfAborted()
    if (reply instanceof Error) throw reply
    this.bloated = reply.rss > RETIRE_ABOVE_BYTES
    if ('error' in reply) throw new Error(reply.error)
    return reply.value
  }

  /** Start a job and do not wait. The next call runs after it, so that call's timeout covers both. */
  tell<Name extends keyof J & string>(job: Name, input: Parameters<J[Name]>[0]): void {
    if (this.process.connected) this.process.send({ job, input, quiet: true } satisfies Request, () => {})
  }

  async close(): Promise<void> {
    this.process.ref()
    this.stop(new Error('the reader was closed'))
    await this.gone
  }

  private stop(reason: Error): void {
    this.settle?.(reason)
    if (!this.alive) return
    this.alive = false
    try {
      // The whole group, so that no helper outlives it.
      if (OWN_GROUP && this.pid) process.kill(-this.pid, 'SIGKILL')
      else this.process.kill('SIGKILL')
    } catch {
      // It has already gone.
    }
  }
}
