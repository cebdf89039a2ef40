export const MAX_WAITING: number = 1000

/** Runs one task at a time, taking lanes in turn, so that one chat's twenty images cannot starve another's one. */
export class FairQueue {
  private readonly lanes = new Map<string, Set<() => void>>()
  private waiting = 0
  private running = false

  get busy(): boolean {
    return this.running
  }

  async run<T>(lane: string, signal: AbortSignal, task: () => Promise<T>): Promise<T> {
    signal.throwIfAborted()
    if (this.running) await this.wait(lane, signal)
    this.running = true
    try {
      return await task()
    } finally {
      this.advance(lane)
    }
  }

  private wait(lane: string, signal: AbortSignal): Promise<void> {
    if (this.waiting >= MAX_WAITING) throw new Error(`${MAX_WAITING} images are already waiting to be read`)
    const waiters = this.lanes.get(lane) ?? new Set()
    this.lanes.set(lane, waiters)
    this.waiting++
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        signal.removeEventListener('abort', leave)
        waiters.delete(leave)
        if (waiters.size === 0) this.lanes.delete(lane)
        this.waiting--
        if (signal.aborted) reject(signal.reason)
        else resolve()
      }
      waiters.add(leave)
      signal.addEventListener('abort', leave)
    })
  }

  private advance(served: string): void {
    // A map keeps its keys in order of insertion, so this sends the lane to the back.
    const rest = this.lanes.get(served)
    if (rest && this.lanes.delete(served)) this.lanes.set(served, rest)
    const next = this.lanes.values().next().value?.values().next().value
    this.running = next !== undefined
    next?.()
  }
}
