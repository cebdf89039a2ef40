import { setMaxListeners } from 'node:events'
import type { Config } from '../config.ts'
import type { Attachments } from './attachments.ts'
import { imagesIn } from './content.ts'
import { asText, prepareSwap } from './swap.ts'
import type { Agent, Context, ImageRef, Message } from './types.ts'

const refsIn = (messages: readonly Message[]): ImageRef[] => messages.flatMap(({ content }) => imagesIn(content)).map(image => image.attachment)

/** Start reading images as soon as they arrive. With `keepPicture: false`, also swap them before they are logged. */
export function readAhead(ctx: Context, config: Config, attachments: Attachments): void {
  const turns = new WeakMap<Agent, AbortController>()

  function start(agent: Agent, refs: readonly ImageRef[]): void {
    // With passthrough, nobody knows yet whether the text will be wanted.
    if (config.passthrough || refs.length === 0) return
    const turn = turns.get(agent) ?? new AbortController()
    turns.set(agent, turn)
    setMaxListeners(0, turn.signal)
    for (const ref of refs) attachments.block(ref, { lane: agent.session.id, signal: turn.signal }).catch(() => {})
  }

  ctx.on('agent/inbox/inserted', ({ agent, message }) => {
    const refs = refsIn([message])
    for (const ref of refs) attachments.forgetFailure(ref)
    start(agent, refs)
  }, { global: true })

  ctx.on('agent/status', ({ agent, status }) => {
    if (status !== 'idle') return
    turns.get(agent)?.abort()
    turns.delete(agent)
  }, { global: true })

  // First in line, so that a Stop during any other plugin's hook comes through here too.
  ctx.on('agent/pre-step', async ({ agent, messages, signal }, next) => {
    const lane = agent.session.id
    const arrived = refsIn(messages)
    if (messages.some(({ source }) => source.kind === 'user')) attachments.allowRetries(lane, arrived)
    try {
      const decision = await next()
      if (decision.kind !== 'enter') return decision
      const refs = refsIn(decision.messages)
      start(agent, refs)
      if (config.keepPicture || config.passthrough || refs.length === 0) return decision
      const rewrite = await prepareSwap(decision.messages, undefined, asText(attachments, { lane, signal }))
      return { ...decision, messages: decision.messages.map(rewrite) }
    } finally {
      // These have left the inbox and will not reach the log, so put them back for the next turn.
      if (signal.aborted && arrived.length > 0) for (const message of messages) agent.inject(message)
    }
  }, { global: true, prepend: true })
}
