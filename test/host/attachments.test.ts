import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import sharp from 'sharp'
import { describe, expect, it } from 'vitest'
import { INLINE_WARNING, PROMPT_SECTION } from '../../src/block.ts'
import { LINES, pathOf } from '../support/fixtures.ts'
import { childrenOf, isRunning } from '../support/processes.ts'
import { waitFor } from '../support/wait.ts'
import { bubbles, dsh, expectNoLeak, expectRead, FAILED, halt, patch, turn, upload, useHost, withDsh } from './chat.ts'
import { TEXT_MODEL, VISION_MODEL } from './dsh.ts'
import { blocksOf, mediaOf, textOf } from './model.ts'

withDsh()

const PASSTHROUGH = { config: { passthrough: true } }
const numbered = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}-${index + 1}`)
const readInNewChat = async pictures => expectRead(await turn(await dsh.newChat(), pictures), pictures)

async function refusesImages() {
  const chat = await dsh.newChat()
  const refusal = await dsh.prompt(chat, 'What does this say?', [upload('refused')]).catch(error => error)
  if (!refusal) await waitFor('the turn to end', async () => (await dsh.events(chat, 'turn/end'))[0])
  return refusal?.details?.reason === 'MODEL_DOES_NOT_SUPPORT_IMAGES'
}

/** Freeze the reader, so that the next read stays in progress however fast the engines are. */
async function freezeReader() {
  await dsh.command(await dsh.newChat(), '/ocr')
  const [reader] = childrenOf(dsh.pid)
  process.kill(reader, 'SIGSTOP')
  return reader
}

async function untilReading(chat) {
  await waitFor('the turn to start', async () => (await dsh.events(chat, 'turn/start'))[0])
  await sleep(500)
}

async function expectStopKeepsMessage(picture) {
  const question = 'Please keep my question.'
  const reader = await freezeReader()
  const chat = await dsh.newChat()
  await dsh.prompt(chat, question, [upload(picture)])
  await untilReading(chat)
  await dsh.rpc('session.cancel', { sessionId: chat })
  await waitFor('the chat to stop', async () => !(await dsh.rpc('session.list')).items.find(item => item.sessionId === chat).running)
  await waitFor('the read to be cancelled', () => !isRunning(reader), 10_000)
  expect(await dsh.events(chat, 'assistant/message')).toEqual([])
  const drawn = await bubbles(chat)
  const next = await turn(chat, [], 'Go on.')
  expect(textOf(next, ['user'])).toContain(question)
  expectRead(next, [picture])
  return drawn
}

async function expectRetryOnNextTurn(picture) {
  const reader = await freezeReader()
  const chat = await dsh.newChat()
  const first = turn(chat, [picture])
  await untilReading(chat)
  process.kill(reader, 'SIGKILL')
  expect(blocksOf(await first)).toEqual([FAILED])
  expect((await dsh.command(chat, '/ocr')).text).toContain('failed: the worker process stopped (SIGKILL)')
  expectRead(await turn(chat), [picture])
  return chat
}

async function expectToolImageRead(call, picture) {
  const since = dsh.model.requests.length
  const chat = await dsh.newChat()
  dsh.model.replies.push(call)
  expectRead(await turn(chat, [], 'Use the tool.'), [picture])
  expectRead(await turn(chat), [picture])
  expectNoLeak(since, picture)
}

it('leaves the profile able to install other plugins', async () => {
  const other = join(dsh.root, 'other-plugin')
  mkdirSync(other)
  writeFileSync(join(other, 'package.json'), JSON.stringify({ name: 'other-plugin', version: '1.0.0', dsh: { bundle: { patch: './cordis.patch.yml' } } }))
  writeFileSync(join(other, 'cordis.patch.yml'), '[]\n')
  await expect(dsh.install(`file:${other}`)).resolves.toBeUndefined()
})

describe('by default', () => {
  const test = (name, body) => it(name, () => useHost().then(body))

  test('a text-only model gets the text on every turn, and neither the image nor its name', async () => {
    const since = dsh.model.requests.length
    const chat = await dsh.newChat()
    const body = await turn(chat, ['private'])
    expect(blocksOf(body)).toEqual(['<image_ocr>\nThe meeting starts at noon\n</image_ocr>'])
    expect(textOf(body, ['system'])).toContain(PROMPT_SECTION)
    expect(textOf(body)).not.toContain(INLINE_WARNING)
    expectRead(await turn(chat), ['private'])
    expectNoLeak(since, 'private')
    expect(readdirSync(dsh.workspace)).toEqual([])
  })

  test('the picture stays in the chat', async () => {
    const chat = await dsh.newChat()
    await turn(chat, ['chat'])
    expect(await bubbles(chat)).toMatchObject([[{ type: 'image' }, { type: 'text', text: expect.not.stringContaining('image_ocr') }]])
  })

  test('several images keep their order', () => readInNewChat(numbered('order', 3)))
  test('a Retina screenshot is read', () => readInNewChat(['retina']))
  test('a long screenshot is read', () => readInNewChat(['tall']))

  test('a blank image says so', async () => {
    expect(blocksOf(await turn(await dsh.newChat(), ['blank']))).toEqual(['<image_ocr>\n(OCR: no text recognized)\n</image_ocr>'])
  })

  test('an image cannot close the tag', async () => {
    const body = await turn(await dsh.newChat(), ['closing-tag'])
    expect(textOf(body, ['user']).match(/<\s*\/\s*image_ocr\s*>/gi)).toHaveLength(1)
    expectRead(body, ['closing-tag'])
  })

  test('an image from read_image is read', () => {
    copyFileSync(pathOf('tool'), join(dsh.workspace, 'note.png'))
    return expectToolImageRead({ tool: 'read_image', args: { file_path: 'note.png' } }, 'tool')
  })

  test('an image from an MCP tool is read', () => expectToolImageRead({ tool: 'mcp__screen__capture' }, 'mcp'))

  test('an image that a subagent opens is read', async () => {
    copyFileSync(pathOf('many-1'), join(dsh.workspace, 'child.png'))
    const since = dsh.model.requests.length
    dsh.model.replies.push(
      { tool: 'subagent', args: { description: 'Read it', prompt: 'Open child.png.', run_in_background: false } },
      { tool: 'read_image', args: { file_path: 'child.png' } },
    )
    const requests = await dsh.send(await dsh.newChat(VISION_MODEL), 'Delegate.')
    expectRead(requests[2].body, ['many-1'])
    expectNoLeak(since, 'many-1')
  })

  test('a vision model gets text too', async () => {
    const since = dsh.model.requests.length
    const body = await turn(await dsh.newChat(VISION_MODEL), ['vision-default'])
    expect(body.model).toBe(VISION_MODEL)
    expectRead(body, ['vision-default'])
    expectNoLeak(since, 'vision-default')
  })

  test('a preset that drops the prompt section gets the warning beside the block', async () => {
    const body = await turn(await dsh.newChat(TEXT_MODEL, { agentPreset: 'minimal' }), ['chat'])
    expect(textOf(body)).not.toContain(PROMPT_SECTION)
    expect(textOf(body, ['user']).split(INLINE_WARNING)).toEqual([expect.any(String), expect.stringMatching(/^<image_ocr>/)])
  })

  test('Stop cancels the read and keeps the message', async () => {
    expect(JSON.stringify(await expectStopKeepsMessage('stop'))).toContain('Please keep my question.')
  })

  test('a read that crashes is tried again on the next turn', async () => {
    expect(await bubbles(await expectRetryOnNextTurn('switch'))).toHaveLength(2)
  })

  test('nine chats at once are all read while the host keeps answering', async () => {
    const idle = await dsh.newChat()
    const jobs = []
    for (const pictures of [numbered('many', 20), ...numbered('session', 8).map(picture => [picture])]) jobs.push({ pictures, chat: await dsh.newChat() })
    const load = { done: false, slowest: 0 }
    const all = Promise.all(jobs.map(async ({ chat, pictures }) => expectRead(await turn(chat, pictures), pictures)))
    all.catch(() => {}).then(() => (load.done = true))
    while (!load.done) {
      const askedAt = performance.now()
      await dsh.events(idle)
      load.slowest = Math.max(load.slowest, performance.now() - askedAt)
      await sleep(50)
    }
    await all
    expect(load.slowest).toBeLessThan(2000)
  })

  test('/ocr shows the engines and the last read', async () => {
    const chat = await dsh.newChat()
    await turn(chat, ['warm'])
    const { text } = await dsh.command(chat, '/ocr')
    expect(text).toContain('- tesseract: ready')
    expect(text).toMatch(new RegExp(`Last read, at [\\d:]+: \\w+, \\d+ ms\\n${LINES.warm[0]}`))
  })

  it.runIf(process.platform === 'linux')('the host never loads our sharp', async () => {
    await useHost()
    await readInNewChat(['chat'])
    const ours = pid => readFileSync(`/proc/${pid}/maps`, 'utf8').split('\n').filter(line => line.includes('libvips') && line.includes(dsh.home))
    expect(ours(childrenOf(dsh.pid)[0])).not.toEqual([])
    expect(ours(dsh.pid)).toEqual([])
  })

  test('the block is the same on later turns and after a restart', async () => {
    const chat = await dsh.newChat()
    const first = await turn(chat, ['stable'])
    expectRead(first, ['stable'])
    expect(blocksOf(await turn(chat))).toEqual(blocksOf(first))
    expect(blocksOf(await turn(chat))).toEqual(blocksOf(first))
    await halt().then(() => useHost())
    expect(blocksOf(await turn(chat))).toEqual(blocksOf(first))
  })

  test('a config reload mid-read ends the turn with no leak, and the next turn reads the image', async () => {
    const since = dsh.model.requests.length
    const reader = await freezeReader()
    const chat = await dsh.newChat(VISION_MODEL)
    const pending = turn(chat, ['timeout'])
    await untilReading(chat)
    patch({ config: { timeoutMs: 59_000 } })
    expect(blocksOf(await pending)).toHaveLength(1)
    await waitFor('the reload', async () => (await dsh.command(chat, '/ocr').catch(() => undefined))?.text)
    expectRead(await turn(chat), ['timeout'])
    expectNoLeak(since, 'timeout')
    expect([isRunning(reader), childrenOf(dsh.pid).length]).toEqual([false, 1])
  })

  test('disabling the plugin mid-read ends the turn with no leak, stops the reader and refuses images again', async () => {
    const since = dsh.model.requests.length
    const reader = await freezeReader()
    const chat = await dsh.newChat(VISION_MODEL)
    const pending = turn(chat, ['disable'])
    await untilReading(chat)
    patch({ disabled: true })
    expect(blocksOf(await pending)).toEqual([FAILED])
    expectNoLeak(since, 'disable')
    await waitFor('images to be refused', refusesImages, 10_000)
    expect(isRunning(reader)).toBe(false)
  })

  test('a chat goes on after a restart with the plugin disabled', async () => {
    const chat = await dsh.newChat()
    await turn(chat, ['disable'])
    await useHost({ disabled: true })
    expect(await refusesImages()).toBe(true)
    expectRead(await turn(chat), ['disable'])
  })
})

describe('with passthrough', () => {
  const test = (name, body) => it(name, () => useHost(PASSTHROUGH).then(body))

  test('each chat follows its own route', async () => {
    const [switched, textual] = [await dsh.newChat(), await dsh.newChat()]
    await turn(switched, [], 'Hello.')
    await dsh.selectModel(switched, VISION_MODEL)
    const [seen, read] = await Promise.all([turn(switched, ['vision-side']), turn(textual, ['text-side'])])
    expect([seen.model, read.model]).toEqual([VISION_MODEL, TEXT_MODEL])
    expect(mediaOf(seen)).toHaveLength(1)
    expectRead(read, ['text-side'])
  })

  test('a vision model gets a Retina screenshot within default limits, and a text model then gets it whole', async () => {
    const chat = await dsh.newChat(VISION_MODEL)
    const [sent, ...others] = mediaOf(await turn(chat, ['retina']))
    const { width, height } = await sharp(Buffer.from(sent.image_url.url.split(',')[1], 'base64')).metadata()
    expect([Math.max(width, height), others]).toEqual([2000, []])
    await dsh.selectModel(chat, TEXT_MODEL)
    const body = await turn(chat)
    expect(body.model).toBe(TEXT_MODEL)
    expectRead(body, ['retina'])
  })

  test('once it is off, /compact uploads no image, old or new', async () => {
    async function longChat(picture) {
      const chat = await dsh.newChat(VISION_MODEL)
      await turn(chat, [picture], 'Some words to shorten. '.repeat(200))
      await turn(chat)
      return chat
    }
    const older = await longChat('compact-old')
    await useHost()
    for (const [chat, picture] of [[await longChat('compact-new'), 'compact-new'], [older, 'compact-old']]) {
      await dsh.selectModel(chat, VISION_MODEL)
      const since = dsh.model.requests.length
      expect(await dsh.command(chat, '/compact')).toMatchObject({ kind: 'success' })
      expectNoLeak(since, picture)
      expectRead(dsh.model.requests.slice(since).find(({ kind }) => kind === 'compaction').body, [picture])
    }
  })
})

describe('with keepPicture off', () => {
  const test = (name, body) => it(name, () => useHost({ config: { keepPicture: false } }).then(body))

  test('the message is logged as text', async () => {
    const chat = await dsh.newChat()
    expectRead(await turn(chat, ['chat']), ['chat'])
    expect(await bubbles(chat)).toMatchObject([[{ type: 'text', text: expect.stringContaining(LINES.chat[0]) }, { type: 'text' }]])
  })

  test('tool results are still guarded', () => expectToolImageRead({ tool: 'mcp__screen__capture' }, 'mcp'))
  test('Stop keeps the message for the next turn', () => expectStopKeepsMessage('stop'))
  test('a read that crashes is tried again on the next turn', () => expectRetryOnNextTurn('switch'))
})

it('gives a placeholder on timeout, and /ocr retry reads again once the config is mended', async () => {
  await useHost({ config: { timeoutMs: 1 } })
  const chat = await dsh.newChat()
  expect(blocksOf(await turn(chat, ['timeout']))).toEqual([FAILED])
  expect((await dsh.command(chat, '/ocr retry')).text).toBe('Image 1 of 1: failed again: timed out after 1 ms')
  patch()
  await waitFor('the reload', async () => (await dsh.command(chat, '/ocr retry').catch(() => undefined))?.text.includes('read; the model gets it'))
  expectRead(await turn(chat), ['timeout'])
  expect((await dsh.command(chat, '/ocr retry')).text).toBe('No image in this chat has failed.')
})

it('boots and reads with an invalid config, which /ocr reports', async () => {
  await useHost({ config: { language: '', psm: -1, timeoutMs: 0, colour: 'red', tesseractBin: 'tesseract' } })
  await readInNewChat(['defaults'])
  const { text } = await dsh.command(await dsh.newChat(), '/ocr')
  expect(text.match(/^- (language|psm|timeoutMs|colour|tesseractBin):/gm)).toEqual(['- language:', '- psm:', '- timeoutMs:', '- colour:'])
})

it.each(['SIGTERM', 'SIGKILL'])('leaves no child behind when the host gets %s mid-read', async signal => {
  await useHost()
  await readInNewChat(['warm'])
  await dsh.prompt(await dsh.newChat(), 'What do these say?', ['dense', 'tall', 'retina'].map(upload))
  const children = childrenOf(dsh.pid)
  expect(children).toHaveLength(1)
  await halt(signal)
  await waitFor('the reader to go', () => !children.some(isRunning), 1500)
})
