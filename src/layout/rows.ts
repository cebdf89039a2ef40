import { median, runsOf } from '../numbers.ts'
import { isWide } from '../page.ts'
import type { Span, Token } from './tokens.ts'

/** Tokens side by side, left to right. */
export interface Row extends Span {
  tokens: Token[]
  middle: number
  size: number
}

export function toRow(unordered: Token[]): Row {
  const tokens = unordered.toSorted((a, b) => a.left - b.left)
  // A lone dash or bracket says little about where its line is.
  const longest = tokens.reduce((best, token) => (token.characters.length > best.characters.length ? token : best))
  const right = tokens.reduce((most, token) => Math.max(most, token.right), -Infinity)
  return { tokens, left: tokens[0]!.left, right, middle: longest.middle, size: longest.size }
}

/** Top to bottom. Tokens share a row when their middles are within `tolerance` of their size. */
export function groupRows(tokens: readonly Token[], tolerance: number): Row[] {
  let top = -Infinity
  const sorted = tokens.toSorted((a, b) => a.middle - b.middle)
  return runsOf(sorted, (token, previous, index) => {
    if (index === 1) top = previous.middle
    const reach = tolerance * Math.min(Math.max(token.size, previous.size), 1.3 * Math.min(token.size, previous.size))
    const startsNew = token.middle - previous.middle > reach || token.middle - top > 1.5 * reach
    if (startsNew) top = token.middle
    return startsNew
  }).map(toRow)
}

/** The parts of a row between gaps that are clearly wider than a space. */
export function phrasesOf({ tokens }: Row, gap = 0.8): Row[] {
  return runsOf(tokens, (token, previous) => token.left - previous.right > gap * Math.max(token.size, previous.size)).map(toRow)
}

export const stepsOf = (rows: readonly Row[]): number[] => rows.slice(1).map((row, index) => row.middle - rows[index]!.middle)
export const sizeOf = (rows: readonly Row[]): number => median(rows.map(row => row.size))
export const overlap = (a: Span, b: Span): number => Math.min(a.right, b.right) - Math.max(a.left, b.left)

const isUnspacedScript = (character: string): boolean => isWide(character) && !/\p{Script=Hangul}/u.test(character)
const isWidePunctuation = (character: string): boolean => isWide(character) && /\p{P}/u.test(character)

/** Whether a space belongs between two tokens that only a word gap or a line's end divides. */
export function needsSpace(before: Token, after: Token): boolean {
  const [last, first] = [before.characters.at(-1)!, after.characters[0]!]
  return !(isUnspacedScript(last) && isUnspacedScript(first)) && !isWidePunctuation(last) && !isWidePunctuation(first)
}

/** Tokens as running text. */
export function joinTokens(tokens: readonly Token[]): string {
  return tokens.map((token, index) => {
    const previous = tokens[index - 1]
    if (!previous) return token.text
    const isApart = Math.abs(token.middle - previous.middle) < token.size && token.left - previous.right > 0.8 * token.size
    return isApart || needsSpace(previous, token) ? ` ${token.text}` : token.text
  }).join('')
}
