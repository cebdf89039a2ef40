import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import sharp from 'sharp'
import { describe, expect, it } from 'vitest'
import { packageFile } from '../../src/package.ts'
import { bytesOf, LINES } from '../support/fixtures.ts'
import { testFolder } from '../support/folder.ts'
import { childrenOf, megabytesOf } from '../support/processes.ts'
import { lacks } from '../support/programs.ts'
import { startReader, TICKET } from '../support/reader.ts'

const corpus = name => readFileSync(packageFile('bench/corpus', name))
const read = (reader, data) => reader.read({ kind: 'image', data }, TICKET)
const widened = (width, height) => sharp(bytesOf('chat')).resize(width, height, { fit: 'contain', position: 'top', background: 'white', withoutEnlargement: true })

it("a 20 ms timer of the caller's is never 100 ms late during a 4K read", async () => {
  const [reader, image, delay] = [startReader(), corpus('rendered/large-06.png'), monitorEventLoopDelay({ resolution: 20 })]
  await read(reader, bytesOf('chat'))
  delay.enable()
  expect((await read(reader, image)).lines.length).toBeGreaterThan(40)
  delay.disable()
  expect(delay.max / 1e6 - 20).toBeLessThan(100)
})

it.skipIf(lacks('mkfifo'))('a usable read stands when the child hangs or dies while it looks for a better one', async () => {
  // A line of English over mirrored text, which no engine can read.
  const mirrored = await sharp(corpus('rendered/doc-01.png')).flop().resize(700).toBuffer()
  const image = await widened(900, 900).composite([{ input: mirrored, left: 0, top: 200 }]).png().toBuffer()
  // Opening a pipe that nobody writes to never ends, so tesseract cannot finish first.
  const tessdataDir = testFolder()
  execFileSync('mkfifo', [join(tessdataDir, 'eng.traineddata')])
  for (const [signal, timeoutMs] of [['SIGKILL', 60_000], ['SIGSTOP', 6000]]) {
    const reader = startReader({ engines: 'screen,tesseract', tessdataDir, timeoutMs })
    await read(reader, bytesOf('chat'))
    const child = await reader.run(TICKET, async turn => turn.child)
    child.process.on('message', message => 'interim' in message && process.kill(child.pid, signal))
    expect((await read(reader, image)).text).toContain(LINES.chat[0])
    expect(child.alive).toBe(false)
    expect((await read(reader, bytesOf('warm'))).text).toBe(LINES.warm[0])
  }
})

describe.runIf(process.platform === 'linux')('memory', () => {
  const megabytes = field => megabytesOf(childrenOf(process.pid)[0], field)

  it('levels off over 500 images of varied sizes', async () => {
    const reader = startReader()
    const images = await Promise.all(Array.from({ length: 50 }, (_, index) => widened(500 + 13 * index, 100 + ((index * 37) % 400)).png().toBuffer()))
    const levels = []
    for (let round = 0; round < 10; round++) {
      for (const image of images) expect((await read(reader, image)).text).toBe(LINES.chat[0])
      levels.push({ pid: childrenOf(process.pid)[0], size: megabytes('VmRSS') })
    }
    const lowest = some => Math.min(...some.map(({ size }) => size))
    // The pixels of these last rounds alone come to 180 MB.
    expect(lowest(levels.slice(7)) - lowest(levels.slice(2, 5))).toBeLessThan(60)
    expect(levels[9].pid).toBe(levels[0].pid)
  })

  it('stays under 500 MB on 4K and 1080x30000 screenshots, even after every engine has been checked', async () => {
    const reader = startReader()
    const long = await widened(1080, 1000).ensureAlpha().png().toBuffer().then(top => sharp(top).extend({ bottom: 29_000, extendWith: 'repeat' }).toBuffer())
    await reader.status()
    await read(reader, corpus('rendered/large-06.png'))
    for (let round = 0; round < 2; round++) expect((await read(reader, long)).lines).toHaveLength(30)
    expect(megabytes('VmHWM')).toBeLessThan(500)
  })

  it('is not spent on an image past the pixel limit', async () => {
    await expect(read(startReader(), corpus('awkward/huge.png'))).rejects.toThrow('the limit is 100 megapixels')
    expect(megabytes('VmHWM')).toBeLessThan(300)
  })
})
