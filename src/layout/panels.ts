// Cuts a page into areas that are read one after another: columns, sidebars, windows.
import { median, quantile, shareOf } from '../numbers.ts'
import { isWide } from '../page.ts'
import { isMonospace, pitchOf } from './monospace.ts'
import { groupRows, phrasesOf, type Row, sizeOf, stepsOf, toRow } from './rows.ts'
import type { Span, Token } from './tokens.ts'

/** An empty strip down the page, from row `first` to just before row `end`. */
interface Alley extends Span {
  first: number
  end: number
}

/** In ems. Rows of one table or form are level to within this; rows of two panels seldom are. */
const LEVEL = 0.22
/** The share of a form's values that are level with their labels. */
const ON_PURPOSE = 0.85
const BESIDE = 1.3
/** A terminal's lines can be closer than that, and a closing bracket is not beside the line above it. */
const BESIDE_IN_CODE = 0.8
const NARROWEST_ALLEY = 1

function freeSpans(row: Row, narrowest: number): Span[] {
  const spans: Span[] = []
  let left = -Infinity
  for (const token of row.tokens) {
    if (token.left - left >= Math.max(narrowest, 0.9 * token.size)) spans.push({ left, right: token.left })
    left = Math.max(left, token.right)
  }
  return [...spans, { left, right: Infinity }]
}

function findAlleys(rows: Row[]): Alley[] {
  const narrowest = NARROWEST_ALLEY * sizeOf(rows)
  const ended: Alley[] = []
  let open: Alley[] = []
  for (const [index, row] of rows.entries()) {
    const spans = freeSpans(row, narrowest)
    const next: Alley[] = []
    // Older alleys come first, so a younger one that is hardly wider adds nothing.
    function keep(left: number, right: number, first: number): void {
      const isKnown = next.some(older => older.left <= left + narrowest && older.right >= right - narrowest)
      if (!isKnown) next.push({ left, right, first, end: index + 1 })
    }
    for (const alley of open) {
      const parts = spans.filter(span => Math.min(span.right, alley.right) - Math.max(span.left, alley.left) >= narrowest)
      for (const span of parts) keep(Math.max(span.left, alley.left), Math.min(span.right, alley.right), alley.first)
      // An alley also ends where a row bites deep into it, as a heading does above two columns.
      if (!parts.some(span => span.left <= alley.left + narrowest && span.right >= alley.right - narrowest)) ended.push(alley)
    }
    for (const { left, right } of spans) keep(left, right, index)
    open = next
  }
  return [...ended, ...open].filter(({ left, right, first, end }) => Number.isFinite(right - left) && end - first > 1)
}

function sidesOf(rows: Row[], alley: Alley): [Row[], Row[]] {
  const sides: [Row[], Row[]] = [[], []]
  for (const row of rows.slice(alley.first, alley.end)) {
    const split = row.tokens.findIndex(token => token.left >= alley.right)
    if (split <= 0) sides[split + 1]!.push(row)
    else for (const [side, tokens] of [row.tokens.slice(0, split), row.tokens.slice(split)].entries()) sides[side]!.push(toRow(tokens))
  }
  return sides
}

/** For each of `rows` that has one of `others` beside it, the log odds that it was set level with them on purpose. */
function levelness(rows: Row[], others: Row[], beside: number): number[] {
  let below = 0
  return rows.flatMap(({ middle, size }) => {
    while (below < others.length && others[below]!.middle < middle) below++
    const [up, down] = [(middle - (others[below - 1]?.middle ?? -Infinity)) / size, ((others[below]?.middle ?? Infinity) - middle) / size]
    if (Math.min(up, down) > beside) return []
    const byChance = (2 * LEVEL) / Math.min(2 * BESIDE, Math.max(1, up + down))
    if (Math.min(up, down) <= LEVEL) return Math.log(ON_PURPOSE / byChance)
    // A value is often centred on a label of two lines.
    if (up + down < 1.9 && Math.abs(up - down) < 2 * LEVEL) return 0.3
    return Math.log((1 - ON_PURPOSE) / (1 - byChance))
  })
}

/** Whether the phrases on one side of an alley are the wrapped lines of paragraphs. */
function isProse(phrases: Row[]): boolean {
  const size = sizeOf(phrases)
  const widths = phrases.map(({ left, right }) => right - left)
  const full = quantile(widths, 0.85)
  const hasSeveralWords = ({ tokens }: Row): boolean => tokens.length > 2 || tokens.some(token => token.characters.some(isWide))
  return phrases.length >= 3 && shareOf(phrases, hasSeveralWords) >= 0.5 && full > 9 * size && shareOf(widths, width => width > 0.72 * full) >= 0.5
    && quantile(stepsOf(phrases), 0.3) < 1.85 * size
}

/** Brackets, specks and icons make no panel. */
const hasWords = (row: Row): boolean => row.tokens.some(token => /[\p{L}\d]/u.test(token.text))

const shareCountingUp = (tokens: Token[]): number => shareOf(tokens, ({ text }, index) => Number(text) === Number(tokens[index - 1]?.text) + 1)

/** Two panes of a terminal or a diff have level rows too, but each has long lines of its own. */
function areTwoPanes(left: Row[], right: Row[], alley: Alley, paired: boolean): boolean {
  const pitch = pitchOf(left) ?? Infinity
  const isLong = (rows: Row[]): boolean => rows.length >= 4 && quantile(rows.map(row => row.right - row.left), 0.7) > 24 * pitch
  const isNumbered = shareCountingUp(right.map(row => row.tokens[0]!)) > 0.7
  const isComment = shareOf(right, row => /^(\/\/|#|--|\/\*|;)/.test(row.tokens[0]!.text)) > 0.5
  const gap = alley.right - median(left.map(row => row.right))
  return isLong(left) && isLong(right) && !isComment && (isNumbered || gap > (paired ? 22 : 10) * pitch)
}

/** Cards side by side repeat one design, with a figure much larger than its caption. A table's rows are all one size. */
function areCards(left: Row[], right: Row[]): boolean {
  const isVaried = (rows: Row[]): boolean => rows.length <= 5 && rows.slice(1).some(row => row.size > 1.4 * rows[0]!.size)
  return left.length === right.length && isVaried(left) && isVaried(right)
}

/** Zero if the alley runs inside one table, form, listing or chat. Otherwise, the more text it divides the higher. */
function strength(rows: Row[], alley: Alley): number {
  const [left, right] = sidesOf(rows, alley)
  const [few, many] = left.length <= right.length ? [left, right] : [right, left]
  if (few.length < 2) return 0
  const monospace = [isMonospace(left), isMonospace(right)]
  // Line numbers stay with their code.
  if (monospace[1] && shareCountingUp(left.map(row => row.tokens.at(-1)!)) > 0.4) return 0
  const isCode = !monospace.includes(false) && (monospace.includes(true) || isMonospace(rows.slice(Math.max(0, alley.first - 3), alley.end + 3)))
  const odds = levelness(few.filter(hasWords), many.filter(hasWords), isCode ? BESIDE_IN_CODE : BESIDE)
  const height = rows[alley.end - 1]!.middle - rows[alley.first]!.middle
  const clashes = odds.filter(logOdds => logOdds < 0).length
  // Chat bubbles take turns, where panels run beside each other.
  if (clashes >= 2 && odds.reduce((a, b) => a + b) < 0) return height * (0.5 + clashes / odds.length)
  if (areCards(left, right)) return height / 2
  if (few.length < 3 || odds.length < 0.6 * few.length) return 0

  if (monospace[0] && monospace[1]) return areTwoPanes(left, right, alley, few.length > 0.9 * many.length) ? height / 2 : 0
  // A file tree may share its line height with the editor beside it.
  if (monospace[0] === false && monospace[1] && few.length >= 5 && many.length > 1.3 * few.length) return height / 2
  return isProse(left.map(row => phrasesOf(row, 1.2).at(-1)!)) && isProse(right.map(row => phrasesOf(row, 1.2)[0]!)) ? height / 2 : 0
}

const tokensOf = (rows: Row[]): Token[] => rows.flatMap(row => row.tokens)

/** The tokens of each area, in reading order. */
export function splitPanels(tokens: Token[]): Token[][] {
  if (tokens.length === 0) return []
  const rows = groupRows(tokens, LEVEL)
  const candidates = findAlleys(rows).map(alley => ({ alley, strength: strength(rows, alley) })).filter(candidate => candidate.strength > 0)
  if (candidates.length === 0) return [tokens]

  // Every cut that shares no row with a stronger one is made now, so that a long page is not searched once for each.
  const taken = new Uint8Array(rows.length)
  const cuts: Alley[] = []
  for (const { alley } of candidates.sort((a, b) => b.strength - a.strength)) {
    if (taken.subarray(alley.first, alley.end).includes(1)) continue
    taken.fill(1, alley.first, alley.end)
    cuts.push(alley)
  }
  const parts: Row[][] = []
  let next = 0
  for (const cut of cuts.sort((a, b) => a.first - b.first)) {
    parts.push(rows.slice(next, cut.first), ...sidesOf(rows, cut))
    next = cut.end
  }
  return [...parts, rows.slice(next)].flatMap(part => splitPanels(tokensOf(part)))
}
