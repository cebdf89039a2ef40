import type { Line } from '../page.ts'
import { type Block, toParts } from './blocks.ts'
import { describeDoubts } from './doubts.ts'
import { splitPanels } from './panels.ts'
import { groupRows } from './rows.ts'
import { toTokens } from './tokens.ts'

export type { Block }

export interface Layout {
  text: string
  /** Bare sentences, the same on every run. */
  notes: string[]
  /** In reading order. */
  blocks: Block[]
}

/** In ems. Within a panel, a smaller value beside a label still shares its line. */
const SAME_ROW = 0.42

/** Assembles the lines of any engine into text, by geometry alone. docs/layout.md gives the rules. */
export function layOut(lines: readonly Line[], { singleBlock }: { singleBlock: boolean }): Layout {
  const tokens = toTokens(lines).flat()
  const parts = (singleBlock ? [tokens] : splitPanels(tokens)).flatMap(panel => toParts(groupRows(panel, SAME_ROW)))
  const doubts = describeDoubts(parts.flatMap(part => part.tokens.map(token => token.word)))
  return {
    text: parts.map(part => part.text).join('\n\n'),
    notes: [...parts.map(part => part.note), doubts].filter(note => note !== undefined),
    blocks: parts.map(({ kind, box, text }) => ({ kind, box, text })),
  }
}
