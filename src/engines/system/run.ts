import { execFile } from 'node:child_process'

/** A program, and the arguments that come before ours. */
export type Command = readonly [program: string, ...args: string[]]

/** Above a cold start of Vision, which can take 10 seconds. */
const TIME_LIMIT_MS = 30_000

/** Run a helper with no shell, give it an image on stdin so that none is ever on disk, and parse the JSON that it prints. */
export function runHelper([program, ...lead]: Command, args: string[], input?: Uint8Array, signal?: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted()
    const limits = { timeout: TIME_LIMIT_MS, killSignal: 'SIGKILL', maxBuffer: 2 ** 26 } as const
    const child = execFile(program, [...lead, ...args], { ...limits, windowsHide: true }, (error, stdout, stderr) => {
      signal?.removeEventListener('abort', kill)
      if (signal?.aborted) return reject(signal.reason)
      if (error) {
        const cause = error.killed ? `no answer within ${TIME_LIMIT_MS / 1000} s` : stderr.trim().split(/\r?\n/)[0]
        return reject(new Error(`the helper failed: ${cause || (error.signal ?? `${program} gave ${error.code}`)}`))
      }
      try {
        // System frameworks print their own warnings first.
        resolve(JSON.parse(stdout.trim().split('\n').at(-1)!))
      } catch {
        reject(new Error('the helper did not print JSON'))
      }
    })
    // execFile's own signal option sends SIGTERM, which a stuck helper can ignore.
    const kill = (): void => void child.kill('SIGKILL')
    signal?.addEventListener('abort', kill)
    // A helper that exits without reading is reported by its exit code.
    child.stdin!.on('error', () => {}).end(input)
  })
}
