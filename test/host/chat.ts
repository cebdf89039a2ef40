// One dsh with the packed plugin for a whole test file, and checks on what its model receives.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { afterAll, beforeAll, beforeEach, expect, onTestFinished } from 'vitest'
import { packageFile } from '../../src/package.ts'
import { bytesOf, LINES, pathOf } from '../support/fixtures.ts'
import { TARBALL } from '../support/pack.ts'
import { Dsh } from './dsh.ts'
import { blocksOf, mediaOf } from './model.ts'

export const FAILED = '<image_ocr>\n(OCR: failed to recognize this image)\n</image_ocr>'
// Every upload is named with this, so finding it in a request can only mean a leak.
const PRIVATE_NAME = `private-${randomUUID()}`

export let dsh
let running

export function withDsh() {
  beforeAll(async () => {
    dsh = await Dsh.create()
    await dsh.install(TARBALL)
  })
  beforeEach(() => void (dsh.model.replies.length = 0))
  afterAll(() => dsh.stop())
}

/** Change our row of the user's patch. A running host reloads it. */
export function patch(row) {
  const config = { transport: 'stdio', serverName: 'screen', command: process.execPath, args: [packageFile('test/host/mcp-server.mjs'), pathOf('mcp')] }
  dsh.patch([{ insert: [{ id: 'test-mcp', name: '@deepseek-ai/dsh-mcp-client', config }] }, ...(row ? [{ id: 'readshot', ...row }] : [])])
  running = undefined
}

export async function halt(signal) {
  running = undefined
  await dsh.halt(signal)
}

/** Have dsh running with this row. Neighbouring tests that want the same one share a boot. */
export async function useHost(row, env) {
  const wanted = JSON.stringify([row, env])
  if (running === wanted) return
  await halt()
  patch(row)
  await dsh.boot(env)
  running = wanted
}

export const upload = picture => ({ path: pathOf(picture), name: `${PRIVATE_NAME}-${picture}.png` })

/** Run one turn, and return the body of its last model request. */
export async function turn(chat, pictures = [], text = 'What does this say?') {
  const marker = randomUUID()
  const requests = await dsh.send(chat, `${text} ${marker}`, pictures.map(upload))
  return requests.findLast(({ raw }) => raw.includes(marker)).body
}

/** Have the model call a tool, and return what the tool told it. */
export async function callTool(chat, tool, args) {
  dsh.model.replies.push({ tool, args })
  return (await turn(chat, [], 'Use the tool.')).messages.findLast(({ role }) => role === 'tool').content
}

export async function toolsOffered() {
  const { tools } = await turn(await dsh.newChat(), [], 'Hello.')
  return tools.filter(tool => /^(ocr|image_)/.test(tool.function.name))
}

/** Answer the host's approval prompts as the web page does, until the test ends. Returns the prompts. */
export async function answerPrompts(outcome) {
  const socket = new WebSocket(`${dsh.url.replace('http', 'ws')}/api/events.mux`)
  const prompts = []
  socket.addEventListener('message', ({ data }) => {
    const { rpcId, payload } = JSON.parse(data)
    if (payload?.type !== 'approval/requested') return
    prompts.push(payload)
    const value = { sessionId: payload.sessionId, approvalId: payload.approvalId, outcome }
    const body = JSON.stringify({ type: 'client-response', rpcId, result: { ok: true, value } })
    void fetch(`${dsh.url}/api/respond`, { method: 'POST', headers: { 'content-type': 'application/json' }, body })
  })
  await once(socket, 'open')
  onTestFinished(() => socket.close())
  return prompts
}

/** The user's own messages as the chat draws them. */
export async function bubbles(chat) {
  const events = await dsh.events(chat, 'user/message')
  return events.filter(({ surfaceOp, data }) => surfaceOp === 'append' && data.source.kind === 'user').map(({ data }) => data.content)
}

/** The request has no image, and a block for each picture, in order, with its first and last lines. */
export function expectRead(body, pictures) {
  const blocks = blocksOf(body).map(block => block.replace(/\s+/g, ' '))
  expect(mediaOf(body)).toEqual([])
  expect(blocks).toHaveLength(pictures.length)
  for (const [index, picture] of pictures.entries()) {
    expect(blocks[index]).toContain(LINES[picture][0])
    expect(blocks[index]).toContain(LINES[picture].at(-1))
  }
}

/** No request from index `since` on, titles and compaction included, has the picture or an upload's name. */
export function expectNoLeak(since, picture) {
  const base64 = bytesOf(picture).toString('base64')
  for (const { body, raw } of dsh.model.requests.slice(since)) {
    expect(mediaOf(body)).toEqual([])
    expect(raw).not.toMatch(/data:image\/\w+;base64,|iVBORw0KGgo/)
    expect(raw).not.toContain(base64.slice(base64.length >> 1).slice(0, 48))
    expect(raw).not.toContain(PRIVATE_NAME)
  }
}
