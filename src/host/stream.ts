// The guard that every model request passes. Only here is the route known for certain.
import { INLINE_WARNING, isTranscriptBlock, PROMPT_SECTION } from '../block.ts'
import type { Config } from '../config.ts'
import type { Attachments } from './attachments.ts'
import { isFailure, isImage, mapBlocks, someBlock } from './content.ts'
import type { SeesImages } from './gate.ts'
import { isHistoryOf, logReplacements } from './log.ts'
import { asImage, asText, prepareSwap, type Rewrite } from './swap.ts'
import type { ContentBlock, Context, GenerateOptions, Message, Session, StreamChunk } from './types.ts'

const STOPPED: StreamChunk = { type: 'finish', reason: { kind: 'aborted', failure: { code: 'ABORTED', message: 'stopped while reading an image' } } }

const isTranscript = (block: ContentBlock): boolean => block.type === 'text' && isTranscriptBlock(block.text)

function hasPromptSection({ system, messages }: GenerateOptions): boolean {
  const inBlock = (block: ContentBlock): boolean => block.type === 'text' && block.text.includes(PROMPT_SECTION)
  return system?.includes(PROMPT_SECTION) || messages.some(({ role, content }) => role === 'system' && content.some(inBlock))
}

function addWarnings(message: Message): Message {
  return mapBlocks(message, block => (block.type === 'text' && isTranscript(block) ? { ...block, text: INLINE_WARNING + block.text } : block))
}

/** Returns the function that removes the guard, which does not go with the plugin by itself. */
export function guardRequests(ctx: Context, config: Config, attachments: Attachments, seesImages: SeesImages): () => void {
  // Taken now, because a request in flight must finish even if the plugin is unloaded.
  const { llm, sessions } = ctx
  const unloggable = new WeakSet<Session>()

  function commit(session: Session, options: GenerateOptions, rewrite: Rewrite): void {
    if (options.purpose || unloggable.has(session)) return
    try {
      if (isHistoryOf(session, options.messages)) logReplacements(ctx, session, rewrite)
    } catch {
      // The request's own copy still has the text.
      unloggable.add(session)
    }
  }

  async function swapImages(options: GenerateOptions): Promise<Message[]> {
    const { provider, model, messages, sessionId, signal } = options
    const ticket = { lane: sessionId ?? '', signal }
    if (config.passthrough && (await seesImages(provider, model, signal))) {
      return messages.map(await prepareSwap(messages, undefined, asImage(attachments, ticket)))
    }
    const session = sessionId && sessions.get(sessionId)
    const rewrite = await prepareSwap(messages, session, asText(attachments, ticket))
    if (session) commit(session, options, rewrite)
    return messages.map(rewrite)
  }

  async function* swapAndSend(options: GenerateOptions, next: () => AsyncIterable<StreamChunk>): AsyncIterable<StreamChunk> {
    let messages: Message[]
    try {
      messages = await swapImages(options)
    } catch (error) {
      if (!options.signal?.aborted) throw error
      yield STOPPED
      return
    }
    if (!hasPromptSection(options)) messages = messages.map(addWarnings)
    // `next` cannot change a request, so a new one is made. It comes through here too, with nothing left to change.
    yield* messages.every((message, index) => message === options.messages[index]) ? next() : llm.stream({ ...options, messages })
  }

  return ctx.root.on('llm/stream', (options, next) => {
    const warned = hasPromptSection(options)
    const needsWork = (block: ContentBlock): boolean => isImage(block) || isFailure(block) || (!warned && isTranscript(block))
    return options.messages.some(message => someBlock(message.content, needsWork)) ? swapAndSend(options, next) : next()
  }, { global: true })
}
