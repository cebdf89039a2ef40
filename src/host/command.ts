import { noteLine } from '../block.ts'
import { messageOf } from '../errors.ts'
import { formatHit } from '../history/format.ts'
import type { Reader } from '../reader/index.ts'
import { describeStatus } from '../status.ts'
import { isFailure, someBlock } from './content.ts'
import type { Parts } from './parts.ts'
import { unreadImages } from './swap.ts'
import type { Context, Session } from './types.ts'

const SHOWN_CHARS = 4000

function describeLastRead({ last }: Reader): string[] {
  if (!last) return ['Last read: none yet']
  const at = last.at.toLocaleTimeString('en-GB')
  if ('error' in last) return [`Last read, at ${at}: failed: ${last.error}`]
  const { engine, ms, text, notes } = last.reading
  const shown = text.length > SHOWN_CHARS ? `${text.slice(0, SHOWN_CHARS).toWellFormed()}…` : text
  return [`Last read, at ${at}: ${engine}, ${Math.round(ms)} ms`, shown || '(no text)', ...notes.map(noteLine)]
}

async function describeHistory({ config, history, schedule }: Parts, signal: AbortSignal): Promise<string[]> {
  if (!history.enabled) return []
  const state = await history.count(signal).then(count => history.problem ?? `${count} entries in ${history.file}`, messageOf)
  return [`History: ${state}`, ...(config.watch.enabled ? [`Watch: ${schedule.problem ?? 'on'}`] : [])]
}

async function search({ history }: Parts, query: string, signal: AbortSignal): Promise<string> {
  if (!history.enabled) return 'History is off. Set history.enabled in the config.'
  return (await history.search(query, { signal })).map(formatHit).join('\n\n') || 'Nothing found.'
}

async function status(parts: Parts, signal: AbortSignal): Promise<string> {
  const { reader, problems } = parts
  const lines = await reader.status({ signal }).then(
    engines => describeStatus(engines, problems),
    error => [`The reader does not start: ${messageOf(error)}`, ...describeStatus([], problems).slice(1)],
  )
  return [...lines, ...(await describeHistory(parts, signal)), ...describeLastRead(reader)].join('\n')
}

/** The new text reaches the model with the next request, since a host takes some replacements only within a turn. */
async function retry({ attachments }: Parts, session: Session, signal: AbortSignal): Promise<string> {
  const messages = session.deriveMessages()
  const placeholders = unreadImages(messages.filter(message => someBlock(message.content, isFailure)), session)
  const failed = [...unreadImages(messages, session)].filter(([id, ref]) => placeholders.has(id) || attachments.whyFailed(ref))
  if (failed.length === 0) return 'No image in this chat has failed.'
  const lines = await Promise.all(failed.map(async ([, ref], index) => {
    attachments.forgetFailure(ref)
    await attachments.block(ref, { lane: session.id, signal })
    const reason = attachments.whyFailed(ref)
    return `Image ${index + 1} of ${failed.length}: ${reason ? `failed again: ${reason}` : 'read; the model gets it with your next message'}`
  }))
  return lines.join('\n')
}

/** `/ocr`, which is the only place where a user can see what went wrong: the host hides a plugin's log. */
export function registerCommand(ctx: Context, parts: Parts): void {
  ctx.effect(() => ctx.commands.register({
    name: 'ocr',
    description: 'Show the OCR engines and the last read, read failed images again, or search what was read',
    input: { hint: '[retry | search TEXT]' },
    async handler({ agent, rawInput, signal }) {
      const action = rawInput.trim().toLowerCase()
      if (action === '' || action === 'status') return { kind: 'success', text: await status(parts, signal) }
      if (action === 'retry') return { kind: 'success', text: await retry(parts, agent.session, signal) }
      if (!/^search\s/.test(action)) return { kind: 'error', text: 'Use /ocr, /ocr retry or /ocr search TEXT.' }
      return search(parts, rawInput.trim().slice('search'.length), signal).then(
        text => ({ kind: 'success', text }),
        error => ({ kind: 'error', text: messageOf(error) }),
      )
    },
  }))
}
