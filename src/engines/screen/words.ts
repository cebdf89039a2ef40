import { type Box, enclose, isWide, type Line, type Word } from '../../page.ts'
import type { Recognition } from '../engine.ts'
import type { Stretch } from './crop.ts'
import { hasLookalikeRival, settleLookalikes, withPlainEnd } from './lookalikes.ts'
import type { Glyph, Transcript } from './transcribe.ts'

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
    confidence: glyphs.reduce((product, { chance, spaced, foreign }, index) => product * chance * (1 - foreign / 2) * (index === 0 ? 1 : 1 - spaced), 1),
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

/** In a prompt these are text. With nothing beside them they are controls. */
const ICONS = '❯›➜▶▼●○■⇧⌃'

const isForeign = ({ foreign }: Glyph): boolean => foreign > 0.9
const certaintyOf = ({ chance, foreign }: Glyph): number => chance * (1 - foreign)
const mean = (glyphs: Glyph[], value: (glyph: Glyph) => number): number => glyphs.reduce((sum, glyph) => sum + value(glyph), 0) / glyphs.length

/** Foreign letters come together. Scattered among stray punctuation, they are a texture. */
function holdsForeignText(glyphs: Glyph[]): boolean {
  const specks = glyphs.filter(glyph => !isForeign(glyph) && !/[\p{L}\d]/u.test(glyph.text))
  const foreign = glyphs.filter(isForeign)
  return foreign.length > 1 && foreign.length > specks.length / 2
}

/** Real short words are nearly always read with confidence. At either end of a line, one that is not is an icon. */
function isIcon(word: Glyph[], pageLacksChinese: boolean): boolean {
  // A faint comma must not take its bracket with it.
  if (/[)\]}]/.test(word[0]!.text) && certaintyOf(word[0]!) > 0.9) return false
  const certainty = word.reduce((product, glyph) => product * certaintyOf(glyph), 1)
  // Many icons resemble some Chinese character.
  const least = pageLacksChinese && isWide(word[0]!.text) ? 0.99 : 0.6
  return word.length <= 2 && certainty < least && !word.every(glyph => /\d/.test(glyph.text) || (hasLookalikeRival(glyph) && glyph.foreign < 0.1))
}

/** Groups characters into words, and sets aside what is in another script. */
export function toRecognition(transcripts: Transcript[]): Required<Recognition> {
  const recognition: Required<Recognition> = { lines: [], unread: [], photoLike: [] }
  // A few stray marks are icons, or short words that read the same upside down.
  const all = transcripts.flatMap(({ glyphs }) => glyphs)
  const foreignLines = new Set(transcripts.map(({ glyphs }) => glyphs).filter(holdsForeignText))
  const hasForeignText = [...foreignLines].flat().filter(isForeign).length >= Math.min(4, Math.max(2, 0.3 * all.length))
  const lacksChinese = all.length > 20 && !transcripts.some(({ glyphs }) => /\p{Script=Han}{2}/u.test(glyphs.map(({ text }) => text).join('')))
  for (const { stretch, glyphs } of transcripts) {
    const known: Glyph[][] = []
    const inForeignLine = hasForeignText && foreignLines.has(glyphs)
    for (const word of splitAtSpaces(withPlainEnd(glyphs))) {
      // Beside foreign words a hint is enough, since a Russian word can be all Latin shapes.
      if (inForeignLine && word.some(({ foreign }) => foreign > 0.3)) recognition.unread.push(boxOf(word, stretch))
      else known.push(settleLookalikes(word))
    }
    if (known.length > 0 && isIcon(known[0]!, lacksChinese)) known.shift()
    if (known.length > 0 && isIcon(known.at(-1)!, lacksChinese)) known.pop()
    if (known.flat().every(({ text }) => ICONS.includes(text))) continue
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
