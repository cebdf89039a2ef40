// Finds an editor's line numbers.
import { median, runsOf, shareOf } from '../numbers.ts'
import { phrasesOf, type Row, sizeOf, stepsOf, toRow } from './rows.ts'
import type { Token } from './tokens.ts'

export interface Gutter {
  /** The rows that it spans, from `first` to just before `end`. */
  first: number
  end: number
  /** Those rows without their numbers. A row may now have no tokens. */
  rows: Row[]
  numbers: (number | undefined)[]
}

const FEWEST_NUMBERS = 3
/** A breakpoint, a run button or an error mark, read as a character. */
const MARGIN_ICON = /^[^\x20-\x7e]$/u

/** The number that starts a row, and where it ends. In a tight gutter it may have run into the code. */
function leadingNumber({ tokens }: Row): { value: number; right: number; whole: boolean } | undefined {
  const token = tokens[MARGIN_ICON.test(tokens[0]!.text) && tokens.length > 1 ? 1 : 0]
  const digits = /^\d{1,6}/.exec(token!.text)?.[0]
  return digits ? { value: Number(digits), right: token!.centres[digits.length - 1]! + 0.3 * token!.size, whole: digits === token!.text } : undefined
}

function dropBefore(row: Row, edge: number): Row {
  const tokens = row.tokens.flatMap((token): Token | [] => {
    const kept = token.centres.findIndex(centre => centre > edge)
    if (kept <= 0) return kept === 0 ? token : []
    const [characters, centres] = [token.characters.slice(kept), token.centres.slice(kept)]
    return { ...token, characters, centres, text: characters.join(''), left: centres[0]! - 0.3 * token.size }
  })
  return tokens.length > 0 ? toRow(tokens) : { ...row, tokens }
}

/** A numbered list or a column of ids counts up too. Code has blank lines, indentation, or its own punctuation. */
function looksLikeCode(rows: Row[]): boolean {
  const filled = rows.filter(row => row.tokens.length > 0)
  // A compiler's excerpt keeps its numbers, because its carets and its message refer to them.
  if (filled.length === 0 || shareOf(filled, row => row.tokens[0]!.text === '|') > 0.5) return false
  if (filled.length < rows.length) return true
  if (shareOf(filled, row => phrasesOf(row, 1.2).length > 1) > 0.8) return false
  const margin = median(filled.map(row => row.left))
  return filled.some(row => Math.abs(row.left - margin) > row.size) || shareOf(filled, row => row.tokens.some(token => /[=(){}<>;#"_]|:$/.test(token.text))) >= 0.3
}

export function findGutter(rows: readonly Row[]): Gutter | undefined {
  const starts = rows.map(leadingNumber)
  const counting = starts.flatMap((start, index) => {
    // Wrapped lines and hints have no number, so the next number may be two rows away.
    const continues = (step: number): boolean => [1, 2].some(away => starts[index + step * away]?.value === start!.value + step)
    return start?.whole && (continues(1) || continues(-1)) ? { ...start, index } : []
  })
  const fewest = rows.length === 2 ? 2 : FEWEST_NUMBERS
  if (counting.length < fewest) return undefined
  const size = sizeOf(rows)
  // Numbers that are aligned left end further right as they gain a digit.
  const typical = median(counting.map(({ right }) => right))
  const aligned = counting.filter(({ right }) => Math.abs(right - typical) < 0.8 * size)
  const edge = aligned.reduce((most, { right }) => Math.max(most, right), typical)
  const inColumn = (index: number): boolean => starts[index] !== undefined && Math.abs(starts[index]!.right - typical) < 0.8 * size
  let [first, end] = [aligned[0]!.index, aligned.at(-1)!.index + 1]
  const isNear = (index: number): boolean => rows[index]!.middle - rows[index - 1]!.middle < 2.2 * size
  while (first > 0 && inColumn(first - 1) && isNear(first)) first--
  while (end < rows.length && (inColumn(end) || rows[end]!.left > edge) && isNear(end)) end++

  const spanned = rows.slice(first, end)
  const crossing = spanned.filter(row => row.tokens.some(token => token.left < edge - 0.3 * size && /^\D{2}|^\d+[.):,]/.test(token.text)))
  if (crossing.length > 0 || aligned.length < Math.max(fewest, 0.5 * spanned.length) || median(stepsOf(spanned)) > 2.2 * size) return undefined
  const stripped = spanned.map(row => dropBefore(row, edge))
  if (!looksLikeCode(stripped)) return undefined
  const trusted = new Set(aligned.map(({ index }) => index))
  const numbers: (number | undefined)[] = spanned.map((_, offset) => (trusted.has(first + offset) ? starts[first + offset]!.value : undefined))
  // A misread number is told by its neighbours.
  for (let at = 1; at < numbers.length; at++) if (inColumn(first + at) && numbers[at - 1] !== undefined) numbers[at] ??= numbers[at - 1]! + 1
  for (let at = numbers.length - 2; at >= 0; at--) if (inColumn(first + at) && numbers[at + 1]! > 1) numbers[at] ??= numbers[at + 1]! - 1
  return { first, end, rows: stripped, numbers }
}

/** Such as "lines 19 to 30". It starts at the first line with code, so that the model can count from there. Folds split it. */
export function describeRange({ rows, numbers }: Gutter): string {
  const isFilled = (row: Row): boolean => row.tokens.length > 0
  const shown = numbers.slice(rows.findIndex(isFilled), rows.findLastIndex(isFilled) + 1).filter(number => number !== undefined)
  const ranges = runsOf(shown, (number, previous) => number !== previous + 1).map(run => (run.length > 1 ? `${run[0]} to ${run.at(-1)}` : run[0]))
  return `${shown.length === 1 ? 'line' : 'lines'} ${ranges.join(', ')}`
}
