import { setTimeout as sleep } from 'node:timers/promises'
import { expect, it } from 'vitest'
import { Runner } from '../../src/reader/runner.ts'
import { bytesOf, LINES } from '../support/fixtures.ts'
import { childrenOf, isRunning } from '../support/processes.ts'
import { startReader } from '../support/reader.ts'
import { waitFor } from '../support/wait.ts'

function start(config, options) {
  const reader = startReader(config, options)
  return { reader, read: (data, signal) => reader.read({ kind: 'image', data }, { lane: 'test', signal }) }
}

it('names the cause of bad bytes, and reads the next image in the same process', async () => {
  const { read } = start()
  await expect(read(Buffer.from('junk'))).rejects.toThrow('not an image')
  const children = childrenOf(process.pid)
  await expect(read(Buffer.from(bytesOf('chat')).fill(7, 200, 260))).rejects.toThrow('damaged')
  expect((await read(bytesOf('chat'))).text).toBe(LINES.chat[0])
  expect(childrenOf(process.pid)).toEqual(children)
})

it('survives ten aborts mid-read, and leaves no child', async () => {
  const { reader, read } = start()
  for (let round = 0; round < 10; round++) {
    await expect(read(bytesOf('dense'), AbortSignal.timeout(10 + 20 * round))).rejects.toMatchObject({ name: 'TimeoutError' })
  }
  expect((await read(bytesOf('chat'))).text).toBe(LINES.chat[0])
  await reader.close()
  expect(childrenOf(process.pid)).toEqual([])
  await expect(read(bytesOf('chat'))).rejects.toThrow('unloaded')
})

it('kills a child that hangs, even while it warms up', async () => {
  const { reader, read } = start({ timeoutMs: 300 })
  await reader.warm()
  const [child] = childrenOf(process.pid)
  process.kill(child, 'SIGSTOP')
  await expect(read(bytesOf('chat'))).rejects.toThrow('timed out after 300 ms')
  await waitFor('the child to go', () => !isRunning(child), 5000)
})

it('lets an idle child go, and starts another when needed', async () => {
  const { read } = start({}, { idleMs: 200 })
  await read(bytesOf('chat'))
  await waitFor('the child to go', () => childrenOf(process.pid).length === 0, 10_000)
  expect((await read(bytesOf('warm'))).text).toBe(LINES.warm[0])
})

it('starts the timeout when the task starts, not while it queues', async () => {
  const runner = new Runner(() => ({ alive: false }))
  const slow = runner.run({ lane: 'a' }, 60_000, () => sleep(300, 'slow'))
  const quick = runner.run({ lane: 'a' }, 50, async () => 'quick')
  expect(await Promise.all([slow, quick])).toEqual(['slow', 'quick'])
})

it('cuts long text at maxChars', async () => {
  const { text, notes } = await start({ maxChars: 100 }).read(bytesOf('stop'))
  expect(text.length).toBeLessThanOrEqual(100)
  expect(notes.at(-1)).toMatch(/^the text was cut at the limit of 100 characters/)
})
