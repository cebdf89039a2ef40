// Divides the rows of one panel into code, tables and text.
import { runsOf, shareOf } from '../numbers.ts'
import { type Box, enclose, isWide } from '../page.ts'
import { renderCode } from './code.ts'
import { describeRange, findGutter } from './gutter.ts'
import { cellStart, isMonospace, phaseOf, pitchOf, startsSurely } from './monospace.ts'
import { renderProse } from './prose.ts'
import type { Row } from './rows.ts'
import { findTables } from './table.ts'
import type { Token } from './tokens.ts'

export interface Block {
  kind: 'text' | 'code' | 'table'
  box: Box
  text: string
}

export interface Part extends Block {
  tokens: Token[]
  note?: string
}

function toPart(kind: Block['kind'], rows: readonly Row[], text: string, note?: string): Part {
  const tokens = rows.flatMap(row => row.tokens)
  return { kind, box: enclose(tokens.map(token => token.word.box)), text, tokens, note }
}

function shareGrid(first: Row[], second: Row[]): boolean {
  const [above, below] = [first.filter(startsSurely), second.filter(startsSurely)]
  const [pitch, other] = [pitchOf(above), pitchOf(below)]
  if (!pitch || !other) return true
  const phase = (rows: Row[]): number => phaseOf(rows.map(row => cellStart(row.tokens[0]!, pitch) - above[0]!.left), pitch).phase
  return Math.abs(other / pitch - 1) < 0.04 && Math.cos((2 * Math.PI * (phase(above) - phase(below))) / pitch) > 0.4
}

/** Whether each row is code. */
function markCode(rows: readonly Row[]): boolean[] {
  const verdicts = rows.map(row => isMonospace([row]))
  if (verdicts.every(verdict => verdict === undefined)) return Array<boolean>(rows.length).fill(isMonospace(rows) ?? false)
  const hasProse = verdicts.includes(false)
  // Among proportional text, a few evenly spaced letters are chance.
  if (hasProse && !isMonospace(rows.filter((_, index) => verdicts[index]), 0.1)) return rows.map(() => false)
  const runs = runsOf(rows.map((row, index) => ({ row, verdict: verdicts[index] })), (a, b) => a.verdict !== b.verdict)
  const rowsOf = (index: number): Row[] => runs[index]!.map(({ row }) => row)
  const isCode = (index: number): boolean => runs[index]?.[0]!.verdict === true
  function follows(row: Row, code: Row): boolean {
    // Chinese may as well be a paragraph beside the code, so it has to be closer.
    const slack = hasProse || row.tokens.some(token => token.characters.some(isWide)) ? 1 : 1.8
    return Math.abs(row.middle - code.middle) < slack * 3.3 * code.size && Math.abs(Math.log(row.size / code.size)) < slack * 0.3
  }

  return runs.flatMap((run, index) => {
    const own = rowsOf(index)
    if (isCode(index)) return own.map(() => true)
    const isBetween = isCode(index - 1) && isCode(index + 1)
    // A tooltip or an inline hint interrupts code, which must keep its margin.
    if (run[0]!.verdict === false) return own.map(() => isBetween && own.length <= 2 && shareGrid(rowsOf(index - 1), rowsOf(index + 1)))
    // Brackets, carets and Chinese comments go with the code that they adjoin.
    const marks = own.map(() => isBetween)
    for (let at = 0; isCode(index - 1) && at < own.length && follows(own[at]!, own[at - 1] ?? rowsOf(index - 1).at(-1)!); at++) marks[at] = true
    for (let at = own.length - 1; isCode(index + 1) && at >= 0 && follows(own[at]!, own[at + 1] ?? rowsOf(index + 1)[0]!); at--) marks[at] = true
    return marks
  })
}

/** Two windows, or an editor over a terminal, each have a margin of their own. */
function splitListings(rows: Row[]): Row[][] {
  const listings: Row[][] = []
  for (const run of runsOf(rows, (row, previous) => row.middle - previous.middle > 2.2 * previous.size)) {
    const last = listings.at(-1)
    const isLong = (listing: Row[]): boolean => listing.some(row => row.right - row.left > 4 * row.size)
    if (last && (!isLong(run) || !isLong(last) || shareGrid(last.slice(-20), run))) for (const row of run) last.push(row)
    else listings.push(run)
  }
  return listings
}

function codeAndProse(rows: readonly Row[]): Part[] {
  const marks = markCode(rows)
  let next = 0
  return runsOf(rows, (_row, _previous, index) => marks[index] !== marks[index - 1]).flatMap(run => {
    const isCode = marks[(next += run.length) - 1]
    return isCode ? splitListings(run).map(listing => toPart('code', listing, renderCode(listing, false))) : toPart('text', run, renderProse(run))
  })
}

function withTables(rows: readonly Row[]): Part[] {
  let next = 0
  const parts = findTables(rows).flatMap(({ first, end, text }) => {
    const before = codeAndProse(rows.slice(next, first))
    next = end
    return [...before, toPart('table', rows.slice(first, end), text)]
  })
  return [...parts, ...codeAndProse(rows.slice(next))]
}

export function toParts(rows: readonly Row[]): Part[] {
  const gutter = findGutter(rows)
  const code = gutter?.rows.filter(row => row.tokens.length > 0) ?? []
  if (!gutter || shareOf(code, row => isMonospace([row]) === false) > 0.5) return withTables(rows)
  return [
    ...withTables(rows.slice(0, gutter.first)),
    toPart('code', code, renderCode(gutter.rows, true), describeRange(gutter)),
    ...withTables(rows.slice(gutter.end)),
  ]
}
