import { setTimeout as sleep } from 'node:timers/promises'

/** Poll until `probe` returns something truthy, and return that. */
export async function waitFor<T>(what: string, probe: () => T | Promise<T>, timeoutMs: number = 120_000): Promise<Exclude<NonNullable<T>, false>> {
  for (const deadline = performance.now() + timeoutMs; performance.now() < deadline; await sleep(50)) {
    const value = await probe()
    if (value) return value as Exclude<NonNullable<T>, false>
  }
  throw new Error(`timed out after ${timeoutMs} ms waiting for ${what}`)
}
