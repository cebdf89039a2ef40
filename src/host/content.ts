// Walks over message content. Tool results nest their blocks on some hosts and not on others.
import { FAILED_BLOCK } from '../block.ts'
import type { ContentBlock, ImageBlock, Message } from './types.ts'

type Content = readonly ContentBlock[]

function nested(block: ContentBlock | undefined): Content | undefined {
  return block && 'content' in block && Array.isArray(block.content) ? block.content : undefined
}

export const isImage = (block: ContentBlock): block is ImageBlock => block.type === 'image'
export const isFailure = (block: ContentBlock): boolean => block.type === 'text' && block.text === FAILED_BLOCK

export function someBlock(content: Content, test: (block: ContentBlock) => boolean): boolean {
  for (const block of content) {
    const inner = nested(block)
    if (inner ? someBlock(inner, test) : test(block)) return true
  }
  return false
}

export function imagesIn(content: Content): ImageBlock[] {
  return content.flatMap(block => (isImage(block) ? [block] : imagesIn(nested(block) ?? [])))
}

type Change = (block: ContentBlock, twin: ContentBlock | undefined) => ContentBlock

function mapContent(content: Content, twins: Content | undefined, change: Change): Content {
  const changed = content.map((block, index) => {
    const inner = nested(block)
    if (!inner) return change(block, twins?.[index])
    const mapped = mapContent(inner, nested(twins?.[index]), change)
    return mapped === inner ? block : ({ ...block, content: mapped } as ContentBlock)
  })
  return changed.every((block, index) => block === content[index]) ? content : changed
}

/** Returns the same message if nothing changed. `change` also gets the block at the same place in `twin`. */
export function mapBlocks<M extends Message>(message: M, change: Change, twin?: Message): M {
  const content = mapContent(message.content, twin?.content, change)
  return content === message.content ? message : { ...message, content }
}
