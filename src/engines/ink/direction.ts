import { quantile, sum } from '../../numbers.ts'
import type { Box, Raster } from '../../page.ts'
import { bottom, transpose } from '../geometry.ts'
import { findMarks } from './marks.ts'
import { chainMarks, findRows, isSurelyText, looksLikeText, type Row } from './rows.ts'

export interface Direction {
  /** How strongly marks line up like text. It only has meaning beside the other direction's. */
  evidence: number
  /** Degrees clockwise from level, or from upright. */
  skew: number
}

/** The median slope between marks half a row apart, which ascenders and descenders do not sway. */
function slopes({ marks, size, box }: Row): number[] {
  const tall = marks.filter(mark => mark.height > size / 2)
  const half = tall.length >> 1
  if (box.width < size * 6 || half < 3) return []
  return tall
    .slice(half)
    .map((far, i) => (bottom(far) - bottom(tall[i]!)) / Math.max(1, far.x + far.width / 2 - tall[i]!.x - tall[i]!.width / 2))
}

function measure(marks: Box[]): Direction {
  // Among the many marks of a photo, some line up by chance.
  const isText = marks.length < 100 ? looksLikeText : isSurelyText
  // Letters are closer to their neighbours in a word than to the lines above and below.
  const evidence = sum(
    chainMarks(marks, 0.45)
      .filter(isText)
      .map(row => row.box.width * row.size),
  )
  const slope = quantile(findRows(marks).filter(looksLikeText).flatMap(slopes), 0.5)
  return { evidence, skew: Math.round((Math.atan(slope) * 1800) / Math.PI) / 10 }
}

/** Which way the text runs, from its shapes alone. `markArea` is that of all shapes, text or not. */
export function findDirections(raster: Raster): { across: Direction; down: Direction; markArea: number } {
  const marks = findMarks(raster)
  const down = measure(marks.map(transpose))
  return { across: measure(marks), down: { ...down, skew: -down.skew }, markArea: sum(marks.map(({ width, height }) => width * height)) }
}
