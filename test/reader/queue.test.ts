import { expect, it, vi } from 'vitest'
import { SharedCache } from '../../src/reader/cache.ts'
import { FairQueue, MAX_WAITING } from '../../src/reader/queue.ts'

const never = new AbortController().signal

it('takes lanes in turn, each in its own order', async () => {
  const queue = new FairQueue()
  const order = []
  await Promise.all(['a1', 'a2', 'a3', 'a4', 'b1', 'b2', 'c1'].map(name => queue.run(name[0], never, async () => order.push(name))))
  expect(order).toEqual(['a1', 'b1', 'c1', 'a2', 'b2', 'a3', 'a4'])
})

it('drops cancelled tasks, and refuses one past the limit', async () => {
  const queue = new FairQueue()
  const task = vi.fn()
  let release
  const running = queue.run('a', never, () => new Promise(resolve => (release = resolve)))
  const stops = Array.from({ length: MAX_WAITING }, () => new AbortController())
  const waiting = Promise.allSettled(stops.map(stop => queue.run('a', stop.signal, task)))
  await expect(queue.run('b', never, task)).rejects.toThrow('1000 images are already waiting')
  for (const stop of stops) stop.abort()
  release()
  await Promise.all([running, waiting])
  expect(task).not.toHaveBeenCalled()
  expect(await queue.run('a', never, async () => 'free')).toBe('free')
})

it('shares one piece of work, and cancels it only when the last waiter leaves', async () => {
  const cache = new SharedCache(2)
  const work = vi.fn(() => new Promise(() => {}))
  const stops = [new AbortController(), new AbortController()]
  const waiters = stops.map(stop => cache.get('key', stop.signal, work))
  for (const [index, stop] of stops.entries()) {
    expect(work.mock.calls[0][0].aborted).toBe(false)
    stop.abort()
    await expect(waiters[index]).rejects.toThrow('aborted')
  }
  expect(work).toHaveBeenCalledOnce()
  expect(work.mock.calls[0][0].aborted).toBe(true)
})

it('remembers the latest results, and no failure', async () => {
  const cache = new SharedCache(2)
  const work = vi.fn(async () => ({}))
  await expect(cache.get('a', undefined, () => Promise.reject(new Error('no')))).rejects.toThrow('no')
  for (const key of ['a', 'b', 'a', 'c', 'a', 'b']) await cache.get(key, undefined, work)
  expect(work).toHaveBeenCalledTimes(4)
})
