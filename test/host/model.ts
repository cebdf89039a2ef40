// A stand-in for a chat-completions provider, on loopback. It records every request.
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text as readText } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'

interface Part {
  type: string
  text?: string
  image_url?: { url: string }
}

export interface Body {
  model: string
  messages: { role: string; content: string | Part[] | null }[]
  tools?: { function: { name: string } }[]
}

export interface ModelRequest {
  /** By `performance.now()`. */
  at: number
  raw: string
  /** Absent if the request was not JSON, as an upload would not be. */
  body?: Body
  kind: 'agent' | 'compaction' | 'other'
}

export interface Reply {
  text?: string
  tool?: string
  args?: object
  delayMs?: number
}

export interface Model {
  url: string
  requests: ModelRequest[]
  /** Answers for the next agent requests, in order. */
  replies: Reply[]
  stop(): void
}

const partsOf = (body: Body, roles?: string[]): Part[] =>
  body.messages
    .filter(({ role }) => !roles || roles.includes(role))
    .flatMap(({ content }) => (Array.isArray(content) ? content : [{ type: 'text', text: content ?? '' }]))

export const textOf = (body: Body, roles?: string[]): string => partsOf(body, roles).map(part => part.text ?? '').join('\n')
export const mediaOf = (body: Body): Part[] => partsOf(body).filter(part => part.type !== 'text')
export const blocksOf = (body: Body): string[] => textOf(body, ['user', 'tool']).match(/<image_ocr>[\s\S]*?<\/image_ocr>/g) ?? []

function frames({ tool, args = {}, text = 'Noted.' }: Reply, callId: string): object[] {
  const call = { index: 0, id: callId, type: 'function', function: { name: tool, arguments: JSON.stringify(args) } }
  return [
    { choices: [{ index: 0, delta: { role: 'assistant', ...(tool ? { tool_calls: [call] } : { content: text }) }, finish_reason: null }] },
    { choices: [{ index: 0, delta: {}, finish_reason: tool ? 'tool_calls' : 'stop' }], usage: { prompt_tokens: 10, completion_tokens: 3, total_tokens: 13 } },
  ]
}

export async function startModel(): Promise<Model> {
  const requests: ModelRequest[] = []
  const replies: Reply[] = []
  const server = createServer(async (request, response) => {
    const raw = await readText(request).catch(() => undefined)
    if (raw === undefined) return
    const body: Body | undefined = raw.startsWith('{') ? JSON.parse(raw) : undefined
    const kind = request.headers['x-deepseek-harness-compact'] ? 'compaction' : body?.tools?.length ? 'agent' : 'other'
    const callId = `call_${requests.push({ at: performance.now(), raw, body, kind })}`
    if (!body || !request.url?.endsWith('/chat/completions')) return void response.writeHead(404).end()

    const reply = (kind === 'agent' && replies.shift()) || {}
    if (reply.delayMs) await sleep(reply.delayMs)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const frame of frames(reply, callId)) {
      response.write(`data: ${JSON.stringify({ id: 'stand-in', object: 'chat.completion.chunk', model: body.model, ...frame })}\n\n`)
    }
    response.end('data: [DONE]\n\n')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, replies, stop: () => server.close().closeAllConnections() }
}
