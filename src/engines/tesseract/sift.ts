import { quantile } from '../../numbers.ts'
import type { Line, Word } from '../../page.ts'
import { isSurelyText, looksLikeText, type Row } from '../ink/rows.ts'
import { substance, weightedMean } from '../lines.ts'

export interface RowReading {
  row: Row
  clarity: number
  lines: Line[]
}

/** Tesseract gives a right word about 0.9 to 0.96, and letters of an unknown script up to about this. */
const SURE = 0.8

export const confidenceOf = (lines: Line[]): number => weightedMean(lines, line => line.confidence!)
export const weakestWord = (lines: Line[]): number => quantile(lines.flatMap(line => line.words!.map(word => word.confidence!)), 0)

function isBelievableText(lines: Line[]): boolean {
  const words = lines.flatMap(line => line.words!)
  if (words.length === 0) return false
  const isSure = (word: Word): boolean => word.confidence! > SURE
  // Code and numbers score low because they are not in the dictionary. Plain words have no such excuse.
  const isPlain = weightedMean(words, ({ text }) => Number(/^(\d?\p{L}+){1,2}[.,:;!?]?$/u.test(text))) > 0.6
  if (isPlain) return confidenceOf(lines) > SURE || weightedMean(words, word => Number(isSure(word))) > 0.65
  return confidenceOf(lines) > 0.5 || words.filter(isSure).length * 2 >= words.length
}

/** Tesseract answers any ink with something. Keep what is believable; what only looks like text becomes a line with no text. */
export function sift(readings: RowReading[]): Line[] {
  const wordy = readings.filter(({ row }) => looksLikeText(row))
  const largestText = quantile(wordy.map(({ row }) => row.size), 1)
  // A page in an unknown script has lucky lines, so there each must be all but certain.
  const isPagePoor = wordy.length > 0 && confidenceOf(wordy.flatMap(({ lines }) => lines)) < 0.7

  return readings.flatMap(({ row, clarity, lines }): Line[] => {
    const size = substance(lines.map(line => line.text).join(''))
    if (looksLikeText(row)) {
      if (isPagePoor ? weakestWord(lines) > 0.85 && size > 3 : isBelievableText(lines)) return lines
      return clarity > 0.85 && isSurelyText(row) ? [{ text: '', box: row.box }] : []
    }
    // A lone mark may be a brace or a digit among other text, but is seldom the only text in a picture.
    if (wordy.length > 0) return !isPagePoor && confidenceOf(lines) > 0.6 && row.size < largestText * 2 ? lines : []
    return readings.length < 12 && confidenceOf(lines) > 0.85 && size > 0 && clarity > 0.95 ? lines : []
  })
}
