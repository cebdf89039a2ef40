import type { Ticket } from '../reader/index.ts'
import type { Attachments } from './attachments.ts'
import { isFailure, isImage, mapBlocks, someBlock } from './content.ts'
import { originals } from './log.ts'
import type { ContentBlock, ImageBlock, ImageRef, Message, Session } from './types.ts'

/** Returns the same message if it has nothing to change. */
export type Rewrite = <M extends Message>(message: M) => M

/** Visit each image in `messages`, and with `session` each image that a failure placeholder stands for. */
function imageMapper(
  messages: readonly Message[],
  session: Session | undefined,
): <M extends Message>(message: M, change: (image: ImageBlock, block: ContentBlock) => ContentBlock) => M {
  const first = session && messages.some(message => someBlock(message.content, isFailure)) ? originals(session) : undefined
  return (message, change) =>
    mapBlocks(message, (block, twin) => {
      if (isImage(block)) return change(block, block)
      return isFailure(block) && twin && isImage(twin) ? change(twin, block) : block
    }, first?.get(message.id))
}

/** The images of `messages` that have no text yet, by id. */
export function unreadImages(messages: readonly Message[], session?: Session): Map<string | undefined, ImageRef | undefined> {
  const mapImages = imageMapper(messages, session)
  const refs = new Map<string | undefined, ImageRef | undefined>()
  for (const message of messages) {
    mapImages(message, ({ attachment }, block) => {
      refs.set(attachment?.attachmentId, attachment)
      return block
    })
  }
  return refs
}

/** Work out what stands for each image, in order, and return the function that puts those in place. */
export async function prepareSwap(
  messages: readonly Message[],
  session: Session | undefined,
  standIn: (ref: ImageRef | undefined) => Promise<ContentBlock>,
): Promise<Rewrite> {
  const pending = [...unreadImages(messages, session)].map(async ([id, ref]) => [id, await standIn(ref)] as const)
  const standIns = new Map(await Promise.all(pending))
  const mapImages = imageMapper(messages, session)
  return message =>
    mapImages(message, ({ attachment }, block) => {
      const next = standIns.get(attachment?.attachmentId) ?? block
      const same = isImage(next) ? next.attachment.attachmentId === attachment.attachmentId : isFailure(next) && isFailure(block)
      return same ? block : next
    })
}

export function asText(attachments: Attachments, ticket: Ticket): (ref: ImageRef | undefined) => Promise<ContentBlock> {
  return async ref => ({ type: 'text', text: await attachments.block(ref, ticket) })
}

/** For a model that may see the image. One that cannot be made small enough goes as text. */
export function asImage(attachments: Attachments, ticket: Ticket): (ref: ImageRef | undefined) => Promise<ContentBlock> {
  return async ref => {
    const attachment = ref?.attachmentId && (await attachments.withinHostDefaults(ref, ticket).catch(() => undefined))
    return attachment ? { type: 'image', attachment } : asText(attachments, ticket)(ref)
  }
}
