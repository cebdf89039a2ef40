// A chat's event log, in the shapes of dsh 0.1.0 and of later hosts.
import { imagesIn, isImage, someBlock } from './content.ts'
import type { Context, ImageBlock, Message, Session, SessionEvent } from './types.ts'

interface LaterSession {
  snapshotEvents?(): readonly SessionEvent[]
  eventAt?(seq: number): SessionEvent | undefined
}

type MessageEvent = SessionEvent<'user/message' | 'tool/result'>

function eventsOf(session: Session & LaterSession): readonly SessionEvent[] {
  return session.snapshotEvents?.() ?? session.events
}

function holdsMessage(event: SessionEvent | undefined): event is MessageEvent {
  return event?.type === 'user/message' || event?.type === 'tool/result'
}

const messageOf = (event: MessageEvent): Message => (event.type === 'user/message' ? event.data : event.data.message)

/**
 * Every message of the chat that came with images, as it first arrived, oldest first. With `keepPicture: false`
 * only the inbox's record of a message has them.
 */
export function originals(session: Session): Map<string, Message> {
  const queued = new Map<string, Message>()
  const found = new Map<string, Message>()
  for (const event of eventsOf(session)) {
    if (event.type === 'agent/inbox/spliced') for (const message of event.data.inserted) queued.set(message.id, message)
    if (!holdsMessage(event)) continue
    const logged = messageOf(event)
    const original = [logged, queued.get(logged.id)].find(message => message && someBlock(message.content, isImage))
    if (original && !found.has(logged.id)) found.set(logged.id, original)
  }
  return found
}

export function imagesOfChat(session: Session): ImageBlock[] {
  return [...originals(session).values()].flatMap(message => imagesIn(message.content))
}

export function isHistoryOf(session: Session, messages: readonly Message[]): boolean {
  const history = session.deriveMessages()
  return history.length === messages.length && history.every((message, index) => message.id === messages[index]!.id)
}

function logReplacement(ctx: Context, session: Session, event: MessageEvent, message: Message): void {
  const { seq } = event
  const meter = ctx.get('tokenMeter')
  // The context meter counts a replacement only if this event comes just before it.
  if (meter) {
    const shadowedTokenCount = meter.estimateMessage(messageOf(event))
    session.append('compaction/prune', { shadowedRange: { start: seq, end: seq }, shadowedSeqs: [seq], shadowedTokenCount })
  }
  const data = event.type === 'user/message' ? message : { ...event.data, message }
  const append = (range: object): unknown =>
    session.append(event.type, data as never, { surfaceOp: { op: 'replace', ...range } as never, sourceEventSeqs: [seq] })
  try {
    append({ start: seq, end: seq })
  } catch {
    // Later hosts renamed the keys. The wrong pair logs nothing.
    append({ startSeq: seq, endSeq: seq })
  }
}

/** Log a replacement for each message that `rewrite` changes. The model sees it; the chat still draws the original. */
export function logReplacements(ctx: Context, session: Session & LaterSession, rewrite: (message: Message) => Message): void {
  const events = session.eventAt ? undefined : eventsOf(session)
  for (const event of session.surface.nodes.map(seq => events?.[seq] ?? session.eventAt?.(seq)).filter(holdsMessage)) {
    const message = rewrite(messageOf(event))
    if (message !== messageOf(event)) logReplacement(ctx, session, event, message)
  }
}
