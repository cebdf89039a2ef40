import { LRUCache } from 'lru-cache'
import { untilAborted } from './runner.ts'

interface Flight<T> {
  result: Promise<T>
  cancel: AbortController
  waiters: number
}

/** Remembers results. Concurrent callers share one piece of work, which is cancelled only when the last of them leaves. */
export class SharedCache<T extends object> {
  private readonly done: LRUCache<string, T>
  private readonly flights = new Map<string, Flight<T>>()

  constructor(max: number) {
    this.done = new LRUCache({ max })
  }

  async get(key: string, signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    signal?.throwIfAborted()
    const known = this.done.get(key)
    if (known) return known
    const flight = this.flights.get(key) ?? this.launch(key, work)
    flight.waiters++
    try {
      const value = await untilAborted(flight.result, signal)
      this.done.set(key, value)
      return value
    } finally {
      if (--flight.waiters === 0) {
        this.flights.delete(key)
        flight.cancel.abort()
      }
    }
  }

  private launch(key: string, work: (signal: AbortSignal) => Promise<T>): Flight<T> {
    const cancel = new AbortController()
    const flight = { result: work(cancel.signal), cancel, waiters: 0 }
    this.flights.set(key, flight)
    return flight
  }
}
