// Puts monospace rows back on their grid.
import { median, quantile } from '../numbers.ts'
import { isWide } from '../page.ts'
import { cellStart, cellWidth, isMonospace, phaseOf, pitchOf, startsSurely } from './monospace.ts'
import { joinTokens, needsSpace, type Row, sizeOf, stepsOf } from './rows.ts'
import type { Token } from './tokens.ts'

/** More than this is a window's empty space. */
const MOST_BLANK_LINES = 4
const LIGATURES = new Map(Object.entries({ '≤': '<=', '≥': '>=', '≠': '!=', '→': '->', '←': '<-', '⇒': '=>' }))

function spacesBetween(before: Token, after: Token, pitch: number): number {
  const gap = (cellStart(after, pitch) - before.centres.at(-1)! - cellWidth(before.characters.at(-1)!, pitch, before.size) / 2) / pitch
  return gap < 0.7 ? Number(needsSpace(before, after)) : Math.round(gap)
}

/** A ligature can look just like the sign that it stands for. It gives itself away by sitting between two cells. */
function unligate(token: Token, before: Token | undefined, pitch: number): Token {
  const source = LIGATURES.get(token.text)
  if (!source || !before?.measured || isWide(before.characters.at(-1)!)) return token
  const centre = token.centres[0]!
  if (Math.cos((2 * Math.PI * (centre - before.centres.at(-1)!)) / pitch) > -0.3) return token
  return { ...token, text: source, characters: [...source], centres: [centre - pitch / 2, centre + pitch / 2] }
}

function lineOf(row: Row, pitch: number): string {
  const tokens = row.tokens.map((token, index) => unligate(token, row.tokens[index - 1], pitch))
  // Standing alone, a diff's or a list's hyphen is as wide as its cell, like any dash.
  if (/^[–—]$/.test(tokens[0]!.text)) tokens[0] = { ...tokens[0]!, text: '-' }
  return tokens.map((token, index) => (index === 0 ? '' : ' '.repeat(spacesBetween(tokens[index - 1]!, token, pitch))) + token.text).join('')
}

/** The distance between lines. If every line is followed by a blank one, the size of the text has to tell. */
function leadingOf(rows: readonly Row[]): number {
  const size = sizeOf(rows)
  // Lines cannot be closer than their height, so such a step is to something that floats over the code.
  const steps = stepsOf(rows).filter(step => step > 0.95 * size)
  if (steps.length === 0) return Infinity
  const least = quantile(steps, 0.15)
  const leading = median(steps.filter(step => step < 1.4 * least))
  return leading > 2.3 * size ? leading / Math.round(leading / (1.4 * size)) : leading
}

/** A row with no tokens is a blank line that a line number vouches for. With line numbers, no other blank lines are inferred. */
export function renderCode(rows: readonly Row[], numbered: boolean): string {
  const filled = rows.filter(row => row.tokens.length > 0)
  const onGrid = new Set(filled.filter(row => isMonospace([row]) !== false))
  const measured = onGrid.size > 0 ? [...onGrid] : filled
  const pitch = Math.max(1, pitchOf(measured) ?? 0.6 * sizeOf(filled))
  const starts = (measured.some(startsSurely) ? measured.filter(startsSurely) : measured).map(row => cellStart(row.tokens[0]!, pitch))
  // Counting from the leftmost row keeps any error in the pitch from building up across the image.
  const leftmost = starts.reduce((a, b) => Math.min(a, b))
  const margin = leftmost + phaseOf(starts.map(start => start - leftmost), pitch).phase
  const leading = leadingOf(rows)

  const lines = rows.flatMap((row, index) => {
    const skipped = index === 0 || numbered ? 0 : Math.round((row.middle - rows[index - 1]!.middle) / leading) - 1
    const blanks = Array<string>(Math.min(MOST_BLANK_LINES, Math.max(0, skipped))).fill('')
    if (row.tokens.length === 0) return [...blanks, '']
    const indent = ' '.repeat(Math.max(0, Math.round((cellStart(row.tokens[0]!, pitch) - margin) / pitch)))
    return [...blanks, indent + (onGrid.has(row) ? lineOf(row, pitch) : joinTokens(row.tokens))]
  })
  return lines.join('\n').replace(/^\n+/, '').trimEnd()
}
