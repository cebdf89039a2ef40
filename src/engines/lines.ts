import { sum } from '../numbers.ts'
import type { Line, Word } from '../page.ts'
import { place } from './geometry.ts'

/** Scale and move a line from the pixels of a part to those of the whole image. */
export function placeLine(line: Line, scale: number, origin: { x: number; y: number }): Line {
  const words = line.words?.map(word => ({
    ...word,
    box: place(word.box, scale, origin),
    ...(word.centres && { centres: word.centres.map(x => x * scale + origin.x) }),
  }))
  return { ...line, box: place(line.box, scale, origin), ...(words && { words }) }
}

/** How much a text says, in letters and digits. A Chinese or Korean character is worth about two. */
export function substance(text: string): number {
  return (text.match(/[\p{L}\p{N}]/gu)?.length ?? 0) + (text.match(/[\p{Script=Han}\p{Script=Hangul}]/gu)?.length ?? 0)
}

/** The mean of a measure over lines or words, with each weighted by its length. */
export function weightedMean<T extends { text: string }>(items: readonly T[], measure: (item: T) => number): number {
  return sum(items.map(item => item.text.length * measure(item))) / Math.max(1, sum(items.map(item => item.text.length)))
}

const UNSPACED = /^[\p{Script=Han}\u3001-\u30ff\uff01-\uff5e]{2}$/u

/** Whether two neighbouring words meet in Chinese or Japanese characters, which take no space. */
export function bothChinese(left: string, right: string): boolean {
  return UNSPACED.test(`${[...left].at(-1)}${[...right][0]}`)
}

export function joinWords(words: readonly Word[]): string {
  return words.map(({ text }, i) => (i === 0 || bothChinese(words[i - 1]!.text, text) ? text : ` ${text}`)).join('')
}
