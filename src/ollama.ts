// Ask a vision model on Ollama about an image.
import { once } from 'node:events'
import { type IncomingMessage, request as http } from 'node:http'
import { request as https } from 'node:https'
import { text as readText } from 'node:stream/consumers'
import type { OllamaConfig } from './config.ts'
import { codeOf, messageOf } from './errors.ts'
import type { Reader, Ticket } from './reader/index.ts'
import type { Source } from './sources/source.ts'
import { oneOf, optional, text } from './values.ts'

export const MODES = ['fast', 'detailed'] as const

export interface Question {
  mode: (typeof MODES)[number]
  model: string
  prompt: string
}

interface Answer {
  error?: string
  capabilities?: string[]
  remote_host?: string
  remote_model?: string
  message?: { content?: string }
}

const STYLES = {
  fast: { maxSide: 1024, prompt: 'Describe this image in two or three sentences.' },
  detailed: { maxSide: 2048, prompt: 'Describe this image in detail: its layout, objects, colours and text, and anything unusual.' },
}

export function parseQuestion(given: Record<string, unknown>, config: OllamaConfig): Question {
  const mode = optional('mode', oneOf(MODES), given.mode) ?? 'fast'
  return {
    mode,
    model: optional('model', text, given.model || undefined) ?? config.models[mode],
    prompt: optional('prompt', text, given.prompt || undefined) ?? STYLES[mode].prompt,
  }
}

export function checkHost({ host, allowRemote }: OllamaConfig): void {
  // URL has already turned every spelling of an address into its plain form.
  if (allowRemote || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(host).hostname)) return
  throw new Error(`${new URL(host).host} is not this machine; the user can set ollama.allowRemote to send images there`)
}

/** Not `fetch`, which follows redirects, may go through a proxy, and gives up after five minutes. */
async function post({ host, timeoutMs }: OllamaConfig, path: string, body: { model: string } & Record<string, unknown>, signal: AbortSignal): Promise<Answer> {
  const url = new URL(`${host}/api/${path}`)
  let response: IncomingMessage
  let answer: Answer
  try {
    const sent = (url.protocol === 'https:' ? https : http)(url, { method: 'POST', agent: false, signal, headers: { 'content-type': 'application/json' } })
    response = (await once(sent.end(JSON.stringify(body)), 'response'))[0]
    answer = JSON.parse(await readText(response)) ?? {}
  } catch (cause) {
    if (signal.reason?.name === 'TimeoutError') throw new Error(`Ollama took more than ${timeoutMs} ms; try mode "fast", or a region`, { cause })
    signal.throwIfAborted()
    if (cause instanceof SyntaxError) throw new Error(`the server at ${url.host} does not answer as Ollama does; check ollama.host`, { cause })
    throw new Error(`cannot reach Ollama at ${url.host} (${codeOf(cause) ?? messageOf(cause)}); the user can start it with "ollama serve"`, { cause })
  }
  if (response.statusCode === 404) throw new Error(`the model ${body.model} is not pulled; the user can run "ollama pull ${body.model}"`)
  if (response.statusCode !== 200 || answer.error) throw new Error(`Ollama failed: ${answer.error ?? `HTTP ${response.statusCode}`}`)
  return answer
}

/** Everything is checked before the image is even loaded. */
async function checkModel(config: OllamaConfig, model: string, signal: AbortSignal): Promise<void> {
  const relayed = new Error(`${model} runs in the cloud; choose a local model, or the user can set ollama.allowCloud`)
  checkHost(config)
  if (!config.allowCloud && /[:-]cloud$/i.test(model)) throw relayed
  // A relayed model can be copied to any name.
  const { capabilities, remote_host, remote_model } = await post(config, 'show', { model }, signal)
  if (!config.allowCloud && (remote_host || remote_model)) throw relayed
  if (capabilities && !capabilities.includes('vision')) throw new Error(`${model} cannot see images; choose a vision model`)
}

export async function describe(reader: Reader, config: OllamaConfig, source: Source, question: Question, ticket: Ticket): Promise<string> {
  const { mode, model, prompt } = question
  const timeout = new AbortController()
  const timer = setTimeout(() => timeout.abort(new DOMException('Ollama timed out', 'TimeoutError')), config.timeoutMs)
  const signal = AbortSignal.any([timeout.signal, ...(ticket.signal ? [ticket.signal] : [])])
  try {
    await checkModel(config, model, signal)
    const { bytes } = await reader.downscale(source, { maxSide: STYLES[mode].maxSide, maxBytes: 8 * 2 ** 20 }, ticket)
    const messages = [{ role: 'user', content: prompt, images: [Buffer.from(bytes).toString('base64')] }]
    const { message } = await post(config, 'chat', { model, messages, stream: false, options: { temperature: config.temperature } }, signal)
    if (!message?.content?.trim()) throw new Error(`${model} gave an empty answer; try another prompt or mode`)
    return message.content.trim()
  } finally {
    clearTimeout(timer)
  }
}
