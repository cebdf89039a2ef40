import { type Box, enclose, isWide, type Line, type Word } from '../../page.ts'
import type { Recognition } from '../engine.ts'
import type { Stretch } from './crop.ts'
import { FOREIGN, type Glyph, type Transcript } from './read.ts'

function boxOf(glyphs: Glyph[], { left, middle, slope, size }: Stretch): Box {
  const halfWidth = ({ text }: Glyph): number => size * (isWide(text) ? 0.5 : 0.28)
  const [first, last] = [glyphs[0]!, glyphs.at(-1)!]
  const [x, right] = [first.x - halfWidth(first), last.x + halfWidth(last)]
  return { x, y: middle + slope * ((x + right) / 2 - left) - size / 2, width: right - x, height: size }
}

function toWord(glyphs: Glyph[], stretch: Stretch): Required<Word> {
  return {
    text: glyphs.map(({ text }) => text).join(''),
    box: boxOf(glyphs, stretch),
    confidence: glyphs.reduce((product, { chance, spaced }, index) => product * chance * (index === 0 ? 1 : 1 - spaced), 1),
    centres: glyphs.map(({ x }) => x),
    confidences: glyphs.map(({ chance }) => chance),
  }
}

function splitAtSpaces(glyphs: Glyph[]): Glyph[][] {
  const words: Glyph[][] = []
  for (const glyph of glyphs) {
    if (words.length === 0 || glyph.spaced > 0.5) words.push([glyph])
    else words.at(-1)!.push(glyph)
  }
  return words
}

const isForeign = ({ text }: Glyph): boolean => text === FOREIGN
const mean = (glyphs: Glyph[], value: (glyph: Glyph) => number): number => glyphs.reduce((sum, glyph) => sum + value(glyph), 0) / glyphs.length

/** Groups characters into words, and sets aside what is in another script. */
export function toRecognition(transcripts: Transcript[]): Required<Recognition> {
  const recognition: Required<Recognition> = { lines: [], unread: [], photoLike: [] }
  for (const { stretch, glyphs } of transcripts) {
    // One stray mark is an icon or a symbol. It takes two to make a foreign word.
    const hasForeignText = glyphs.filter(isForeign).length > 1
    const known: Glyph[][] = []
    for (const word of splitAtSpaces(glyphs)) {
      if (!word.some(isForeign)) known.push(word)
      else if (hasForeignText) recognition.unread.push(boxOf(word, stretch))
      else if (word.length > 1) known.push(word.map(glyph => (isForeign(glyph) ? { ...glyph, chance: 0 } : glyph)))
    }
    if (known.length === 0) continue
    const words = known.map(word => toWord(word, stretch))
    const line: Line = {
      text: words.map(({ text }) => text).join(' '),
      box: enclose(words.map(({ box }) => box)),
      confidence: mean(known.flat(), ({ chance }) => chance),
      words,
    }
    recognition.lines.push(line)
    if (mean(glyphs, ({ offScreen }) => offScreen) > 0.5) recognition.photoLike.push(line)
  }
  return recognition
}
