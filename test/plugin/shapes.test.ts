// Later hosts cannot be installed beside the pinned one. So this runs the plugin on the real cordis, llm service and
// session log, with the log and the messages dressed in the shapes that later hosts are known to have.
import { createHash } from 'node:crypto'
import { Context } from '@deepseek-ai/cordis'
import { createUserMessage, LlmAdapter, LlmRuntime } from '@deepseek-ai/dsh-llm'
import { SessionStore } from '@deepseek-ai/dsh-session'
import { expect, it, onTestFinished } from 'vitest'
import { FAILED_BLOCK, MISSING_BLOCK, PROMPT_SECTION } from '../../src/block.ts'
import * as plugin from '../../src/index.ts'
import { bytesOf, LINES } from '../support/fixtures.ts'

const blockOf = picture => ({ type: 'text', text: `<image_ocr>\n${LINES[picture][0]}\n</image_ocr>\n` })
const userMessage = (...content) => createUserMessage({ content, source: { kind: 'user' } })

function asLaterSession(session) {
  const later = {
    events: undefined,
    snapshotEvents: () => session.events,
    eventAt: seq => session.events[seq],
    append(type, data, intent) {
      const { op, startSeq, endSeq } = intent?.surfaceOp ?? {}
      if (op && startSeq === undefined) throw new Error('invalid replace surfaceOp')
      return op ? session.append(type, data, { ...intent, surfaceOp: { op, start: startSeq, end: endSeq } }) : session.append(type, data)
    },
  }
  return Object.assign(later, { id: session.id, header: session.header, surface: session.surface, deriveMessages: () => session.deriveMessages() })
}

async function startHost({ config, dress = session => session } = {}) {
  const ctx = new Context()
  const [stored, received] = [new Map(), []]
  const store = { reads: 0, broken: false }
  await ctx.plugin(LlmRuntime)
  ctx.llm.registerAdapter(['test'], new (class extends LlmAdapter {
    async *stream(options) {
      received.push(options.messages)
      yield { type: 'finish', reason: { kind: 'stop' } }
    }
  })())
  const session = (await new Context().plugin(SessionStore)).ctx.get('sessions').create()
  const dressed = dress(session)
  ctx.provide('sessions', { get: () => dressed })
  ctx.provide('attachments', {
    async readImage({ attachmentId }) {
      store.reads++
      if (store.broken) throw new Error(`broken at ${performance.now()}`)
      if (!stored.has(attachmentId)) throw Object.assign(new Error('gone'), { code: 'ATTACHMENT_NOT_FOUND' })
      return { data: stored.get(attachmentId) }
    },
  })
  const fiber = await ctx.plugin(plugin, config)
  onTestFinished(() => fiber.dispose())

  const host = {
    ctx, fiber, session, store,
    image(picture, more) {
      const attachmentId = `sha256:${createHash('sha256').update(bytesOf(picture)).digest('hex')}`
      stored.set(attachmentId, bytesOf(picture))
      return { type: 'image', attachment: { attachmentId, mediaType: 'image/png', width: 400, height: 60, ...more } }
    },
    preStep: (messages, more) =>
      ctx.waterfall('agent/pre-step', { agent: { session: dressed }, messages, signal: new AbortController().signal }, async () => ({ kind: 'enter', messages, ...more })),
    async request(messages = session.deriveMessages()) {
      const options = { provider: 'test', model: 'text', system: PROMPT_SECTION, sessionId: session.id, messages }
      for await (const chunk of ctx.llm.stream(options)) expect(chunk.reason).toEqual({ kind: 'stop' })
      return received.at(-1).map(message => message.content)
    },
    async turn(...content) {
      for (const message of (await host.preStep([userMessage(...content)])).messages) session.append('user/message', message, { surfaceOp: 'append' })
      return host.request()
    },
  }
  return host
}

it('logs the replacement on a host with startSeq, endSeq and eventAt', async () => {
  const host = await startHost({ dress: asLaterSession })
  expect(await host.turn(host.image('chat'))).toEqual([[blockOf('chat')]])
  const [original, replacement] = host.session.events
  expect(replacement).toMatchObject({ sourceEventSeqs: [0], data: { ...original.data, content: [blockOf('chat')] } })
})

it('swaps in a copy where the host will not log it', async () => {
  const refuse = () => {
    throw new Error('no')
  }
  const host = await startHost({ dress: session => ({ ...asLaterSession(session), append: refuse }) })
  expect(await host.turn(host.image('chat'))).toEqual([[blockOf('chat')]])
  expect(await host.request()).toEqual([[blockOf('chat')]])
  expect([host.session.events.length, host.store.reads]).toEqual([1, 1])
})

it('swaps in a tool message with flat content', async () => {
  const host = await startHost()
  const message = { id: 'm', role: 'tool', toolCallId: 'c', source: { kind: 'tool', callId: 'c' }, content: [host.image('tool')] }
  expect(await host.request([message])).toEqual([[blockOf('tool')]])
})

it("keeps a pre-step decision's other fields", async () => {
  const host = await startHost({ config: { keepPicture: false } })
  const message = userMessage(host.image('chat'))
  expect(await host.preStep([message], { startsRequestSeries: true })).toEqual({
    kind: 'enter',
    startsRequestSeries: true,
    messages: [{ ...message, content: [blockOf('chat')] }],
  })
})

it("puts a message back if Stop comes during another plugin's hook", async () => {
  const { ctx, session, image } = await startHost()
  const [stop, message, kept] = [new AbortController(), userMessage(image('chat')), []]
  ctx.on('agent/pre-step', async () => {
    stop.abort()
    stop.signal.throwIfAborted()
  })
  const agent = { session, inject: returned => kept.push(returned) }
  await expect(ctx.waterfall('agent/pre-step', { agent, messages: [message], signal: stop.signal }, () => {})).rejects.toThrow('aborted')
  expect(kept).toEqual([message])
})

it('says when the host has shrunk the image', async () => {
  const host = await startHost()
  const [[{ text }]] = await host.turn(host.image('chat', { originalDimensions: { width: 800, height: 120 } }))
  expect(text).toContain('\n(OCR: the host shrank this image from 800x120 to 400x60, so small text may be wrong or missing)\n')
})

it('refuses an image with no attachment, or one that the store has lost', async () => {
  const host = await startHost()
  const missing = { type: 'text', text: MISSING_BLOCK }
  expect(await host.turn({ type: 'image' }, host.image('chat', { attachmentId: 'sha256:0' }))).toEqual([[missing, missing]])
})

it('tries a failure once more on the next turn only, and sends the same block whatever the error says', async () => {
  const host = await startHost({ dress: asLaterSession })
  host.store.broken = true
  const hello = { type: 'text', text: 'Hello.' }
  const reads = []
  for (const step of [() => host.turn(host.image('chat')), () => host.request(), () => host.turn(hello), () => host.turn(hello)]) {
    expect((await step())[0]).toEqual([{ type: 'text', text: FAILED_BLOCK }])
    reads.push(host.store.reads)
  }
  expect(reads).toEqual([1, 1, 2, 2])
})

it('closes the gate on unload, even under another plugin’s wrapper', async () => {
  const { ctx, fiber } = await startHost()
  const modalities = async () => (await ctx.llm.resolveModelInfo('test', 'text')).inputModalities
  const ours = ctx.llm.resolveModelInfo.bind(ctx.llm)
  ctx.llm.resolveModelInfo = async (...route) => ({ ...(await ours(...route)), name: 'wrapped' })
  expect(await modalities()).toEqual(['text', 'image'])
  await fiber.dispose()
  expect(await modalities()).toBeUndefined()
  expect((await ctx.llm.resolveModelInfo('test', 'text')).name).toBe('wrapped')
})

it('guards requests until it has finished unloading', async () => {
  const host = await startHost()
  await host.turn(host.image('warm'))
  const message = userMessage(host.image('chat'))
  const unloaded = host.fiber.dispose()
  await new Promise(process.nextTick)
  expect(await host.request([message])).toEqual([[{ type: 'text', text: FAILED_BLOCK }]])
  await unloaded
  expect(await host.request([message])).toEqual([message.content])
})

it('offers the readshot service', async () => {
  const { ctx, image } = await startHost()
  expect(await ctx.get('readshot').read(bytesOf('chat'))).toMatchObject({ text: LINES.chat[0], block: blockOf('chat').text })
  expect((await ctx.get('readshot').read(image('warm').attachment, { psm: 7 })).text).toBe(LINES.warm[0])
  await expect(ctx.get('readshot').read(bytesOf('chat'), { psm: 99 })).rejects.toThrow('psm: expected a whole number')
})
