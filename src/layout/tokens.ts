// Brings what any engine returns to one form: level words, each with a place for every character.
import { median } from '../numbers.ts'
import { type Box, isWide, type Line, type Word } from '../page.ts'

export interface Span {
  left: number
  right: number
}

export interface Token extends Span {
  text: string
  characters: string[]
  centres: number[]
  /** Whether the engine measured the centres. If not, they are spread evenly. */
  measured: boolean
  middle: number
  /** Roughly the font size. Distances are judged in these. */
  size: number
  /** The word that it came from, with its box on the image. */
  word: Word
}

const WIDTHS = new Map<string, number>()
for (const [characters, width] of [["iljI.,:;'|!`", 0.26], ['ftr()[]{}/\\-"*', 0.35], ['mwMW@%', 0.85], ['ABCDGHNOQRUVX&', 0.68]] as const) {
  for (const character of characters) WIDTHS.set(character, width)
}

/** A character's usual width in a proportional font, in ems. */
export const usualWidth = (character: string): number => WIDTHS.get(character) ?? (isWide(character) ? 1 : 0.56)

export const cellsOf = (character: string): number => (isWide(character) ? 2 : 1)

/** The centres of characters that fill a box, with Chinese twice as wide as the rest. */
function spread(characters: string[], { x, width }: Box): number[] {
  const cell = width / characters.reduce((sum, character) => sum + cellsOf(character), 0)
  let passed = 0
  return characters.map(character => x + cell * ((passed += cellsOf(character)) - cellsOf(character) / 2))
}

function wordsOf({ text, box, confidence, words }: Line): Word[] {
  if (words?.length) return words.filter(word => word.text.trim() !== '')
  const characters = [...text]
  const centres = spread(characters, box)
  const cell = centres.length > 0 ? (2 * (centres[0]! - box.x)) / cellsOf(characters[0]!) : 0
  let [offset, index] = [0, 0]
  return [...text.matchAll(/\S+/g)].map(match => {
    const first = index + match.index - offset
    offset = match.index + match[0].length
    index = first + [...match[0]].length
    const x = centres[first]! - (cell * cellsOf(characters[first]!)) / 2
    const width = centres[index - 1]! + (cell * cellsOf(characters[index - 1]!)) / 2 - x
    return { text: match[0], box: { ...box, x, width }, confidence }
  })
}

const middleOf = ({ box }: Word): number => box.y + box.height / 2
const centreOf = ({ box }: Word): number => box.x + box.width / 2

/** The slope that long lines share, as on a scan that went in askew. */
function skewOf(lines: Word[][]): number {
  const slopes = lines.flatMap(words => {
    const [first, last] = [words[0]!, words.at(-1)!]
    const run = centreOf(last) - centreOf(first)
    return run > 6 * first.box.height ? (middleOf(last) - middleOf(first)) / run : []
  })
  const skew = median(slopes)
  return Math.abs(skew) > 0.008 ? skew : 0
}

/** The tokens of each line. */
export function toTokens(lines: readonly Line[]): Token[][] {
  const worded = lines.map(wordsOf).filter(words => words.length > 0)
  const skew = skewOf(worded)
  return worded.map(words => {
    // Boxes may hug the ink, and then only the tallest word shows where the line is.
    const tallest = words.reduce((best, word) => (word.box.height > best.box.height ? word : best))
    const middle = middleOf(tallest) - skew * centreOf(tallest)
    const size = Math.max(1, tallest.box.height)
    return words.map(word => {
      const characters = [...word.text]
      const measured = word.centres?.length === characters.length
      const shift = skew * middle
      const centres = (measured ? word.centres! : spread(characters, word.box)).map(x => x + shift)
      const left = measured ? centres[0]! - (size * usualWidth(characters[0]!)) / 2 : word.box.x + shift
      const right = measured ? centres.at(-1)! + (size * usualWidth(characters.at(-1)!)) / 2 : left + word.box.width
      return { text: word.text, characters, centres, measured, left, right, middle, size, word }
    })
  })
}
