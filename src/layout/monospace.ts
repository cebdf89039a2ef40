// Tells monospace text from proportional, and measures its grid.
import { median } from '../numbers.ts'
import { isWide } from '../page.ts'
import type { Row } from './rows.ts'
import { cellsOf, type Token, usualWidth } from './tokens.ts'

/**
 * Compares the distances between neighbouring letters with those that a proportional font would give.
 * Digits, Chinese and a lone bracket look the same in both, and give `undefined`.
 */
export function isMonospace(rows: readonly Row[], leastEvidence = 0.03): boolean | undefined {
  let [count, usual, seen, usualSquared, product] = [0, 0, 0, 0, 0]
  function add(expected: number, distance: number, weight: number): void {
    count += weight
    usual += weight * expected
    seen += weight * distance
    usualSquared += weight * expected * expected
    product += weight * expected * distance
  }
  for (const { tokens } of rows) {
    for (const { characters, centres, measured, left, right, size } of tokens) {
      if (measured) {
        for (let index = 1; index < characters.length; index++) {
          const expected = (usualWidth(characters[index - 1]!) + usualWidth(characters[index]!)) / 2
          const distance = (centres[index]! - centres[index - 1]!) / size
          if (distance < 1.05 && !isWide(characters[index]!) && !isWide(characters[index - 1]!)) add(expected, distance, 1)
        }
      } else if (characters.length > 3 && !characters.some(isWide)) {
        const expected = characters.reduce((sum, character) => sum + usualWidth(character), 0) / characters.length
        add(expected, (right - left) / characters.length / size, 2)
      }
    }
  }
  const variation = usualSquared - (usual * usual) / count
  if (!(variation > leastEvidence)) return undefined
  const slope = (product - (usual * seen) / count) / variation / (seen / usual)
  return slope < 0.4
}

/** The width of a cell, or `undefined` if no two narrow characters are neighbours. */
export function pitchOf(rows: readonly Row[]): number | undefined {
  const isNarrow = (token: Token): boolean => !token.characters.some(isWide)
  const words = rows.flatMap(row => row.tokens).filter(token => token.characters.length > 1 && isNarrow(token))
  if (words.length === 0) return undefined
  const long = words.filter(token => token.characters.length > 3)
  const rough = median((long.length > 0 ? long : words).map(({ centres }) => (centres.at(-1)! - centres[0]!) / (centres.length - 1)))

  // Whole rows measure it far more finely than words, which matters forty cells from the margin.
  let [distance, cells] = [0, 0]
  for (const { tokens } of rows) {
    let previous: number | undefined
    for (const token of tokens) {
      for (const [index, centre] of token.centres.entries()) {
        const wide = isWide(token.characters[index]!)
        const steps = previous === undefined || wide ? Infinity : Math.round((centre - previous) / rough)
        if (steps <= 5) {
          distance += centre - previous!
          cells += steps
        }
        previous = wide ? undefined : centre
      }
    }
  }
  return cells > 0 ? distance / cells : rough
}

/** The left edge of a token's first cell. */
export function cellStart({ characters, centres, size }: Token, pitch: number): number {
  return centres[0]! - cellWidth(characters[0]!, pitch, size) / 2
}

/** Terminals give Chinese two cells, and editors one em. Half-way is near enough to both. */
export function cellWidth(character: string, pitch: number, size: number): number {
  return cellsOf(character) === 1 ? pitch : (2 * pitch + Math.min(size, 2 * pitch)) / 2
}

/** A fold marker or a speck that was taken for text must not move the margin. */
export const startsSurely = (row: Row): boolean => (row.tokens[0]!.word.confidence ?? 1) > 0.6

/** Where, within a cell's width, these edges gather, and how tightly: 1 if all are on one grid, near 0 if on none. */
export function phaseOf(edges: readonly number[], pitch: number): { phase: number; agreement: number } {
  let [sine, cosine] = [0, 0]
  for (const edge of edges) {
    sine += Math.sin((2 * Math.PI * edge) / pitch)
    cosine += Math.cos((2 * Math.PI * edge) / pitch)
  }
  return { phase: (Math.atan2(sine, cosine) / (2 * Math.PI)) * pitch, agreement: Math.hypot(sine, cosine) / edges.length }
}
