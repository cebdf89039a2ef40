// Puts monospace rows back on their grid.
import { isWide } from '../page.ts'
import { cellStart, cellWidth, isMonospace, phaseOf, pitchOf } from './monospace.ts'
import { median, quantile } from './numbers.ts'
import { joinTokens, needsSpace, type Row, sizeOf, stepsOf } from './rows.ts'
import type { Token } from './tokens.ts'

/** More than this is a window's empty space. */
const MOST_BLANK_LINES = 4

function spacesBetween(before: Token, after: Token, pitch: number): number {
  const [last, first] = [before.characters.at(-1)!, after.characters[0]!]
  const gap = (cellStart(after, pitch) - before.centres.at(-1)! - cellWidth(last, pitch, before.size) / 2) / pitch
  if (!needsSpace(before, after)) return gap < 0.7 ? 0 : Math.round(gap)
  // On a grid, measured positions tell a space more surely than any engine does.
  const isExact = before.measured && after.measured && !isWide(last) && !isWide(first)
  return isExact && Math.abs(gap) < 0.3 ? 0 : Math.max(1, Math.round(gap))
}

function spell({ text, characters, centres, measured }: Token, pitch: number): string {
  if (!measured) return text
  return characters.map((character, index) => {
    const cells = index === 0 || isWide(character) || isWide(characters[index - 1]!) ? 1 : (centres[index]! - centres[index - 1]!) / pitch
    return cells > 1.7 ? ' '.repeat(Math.round(cells) - 1) + character : character
  }).join('')
}

function lineOf({ tokens }: Row, pitch: number): string {
  return tokens.map((token, index) => (index === 0 ? '' : ' '.repeat(spacesBetween(tokens[index - 1]!, token, pitch))) + spell(token, pitch)).join('')
}

/** The distance between lines. If every line is followed by a blank one, the size of the text has to tell. */
function leadingOf(rows: readonly Row[]): number {
  const [steps, size] = [stepsOf(rows), sizeOf(rows)]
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
  const starts = measured.map(row => cellStart(row.tokens[0]!, pitch))
  // Counting from the leftmost row keeps any error in the pitch from building up across the image.
  const leftmost = starts.reduce((a, b) => Math.min(a, b))
  const margin = leftmost + phaseOf(starts.map(start => start - leftmost), pitch).phase
  const leading = leadingOf(rows)

  const lines = rows.flatMap((row, index) => {
    const skipped = index === 0 || numbered ? 0 : Math.round((row.middle - rows[index - 1]!.middle) / leading) - 1
    const blanks = Array<string>(Math.min(MOST_BLANK_LINES, Math.max(0, skipped || 0))).fill('')
    if (row.tokens.length === 0) return [...blanks, '']
    const indent = ' '.repeat(Math.max(0, Math.round((cellStart(row.tokens[0]!, pitch) - margin) / pitch)))
    return [...blanks, indent + (onGrid.has(row) ? lineOf(row, pitch) : joinTokens(row.tokens))]
  })
  return lines.join('\n').replace(/^\n+/, '').trimEnd()
}
