import type { Box, Line, Word } from '../../page.ts'
import { right } from '../geometry.ts'

/** The middles of the characters among `marks`, which are in order. Marks above one another, as in i or =, are one character. */
function characterCentres(marks: readonly Box[]): number[] {
  const spans: { left: number; right: number }[] = []
  for (const mark of marks) {
    const last = spans.at(-1)
    if (last && last.right - mark.x > Math.min(mark.width, last.right - last.left) / 2) last.right = Math.max(last.right, right(mark))
    else spans.push({ left: mark.x, right: right(mark) })
  }
  return spans.map(span => (span.left + span.right) / 2)
}

/** Tesseract's own character boxes are too rough to show a monospace grid. Where a word has one mark a character, those do. */
export function withCentres(line: Line, marks: readonly Box[]): Line {
  const all = characterCentres(marks)
  function measure(word: Word): Word {
    const centres = all.filter(x => x > word.box.x && x < right(word.box))
    return centres.length === Array.from(word.text).length ? { ...word, centres } : word
  }
  return { ...line, words: line.words?.map(measure) }
}
