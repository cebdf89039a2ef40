import { type Box, enclose, type Line } from '../page.ts'

export interface Block {
  kind: 'text' | 'code' | 'table'
  box: Box
  text: string
}

export interface Layout {
  text: string
  notes: string[]
  blocks: Block[]
}

const SPACE_WITHIN_CHINESE = /(?<=[\p{Script=Han}\u3001-\u303f\uff01-\uff5e]) +(?=[\p{Script=Han}\u3001-\u303f\uff01-\uff5e])/gu

/** Join lines in the order that the engine gave them. */
export function layOut(lines: readonly Line[], _options: { singleBlock: boolean }): Layout {
  const text = lines.map(line => line.text.replace(SPACE_WITHIN_CHINESE, '')).join('\n')
  return { text, notes: [], blocks: text ? [{ kind: 'text', box: enclose(lines.map(line => line.box)), text }] : [] }
}
