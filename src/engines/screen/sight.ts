import { type InferenceSession, Tensor } from 'onnxruntime-web'
import type { Raster } from '../../page.ts'
import { CELL_BYTES, CELL_HEIGHT, findEdges } from './edges.ts'
import { squeeze } from './squeeze.ts'

/** Where a band starts in the whole image, and which rows of the image are its own and not overlap. */
export interface Place {
  top: number
  start: number
  end: number
}

// Below even odds, because the reader drops what is not text, and nothing brings back a bracket that was missed.
const LEAST_LOGIT = -1.5

/** Runs the line finder. For each cell that a line's middle crosses, top down: its column, y, log of size, and chance. */
export async function sightLines(finder: InferenceSession, band: Raster, { top, start, end }: Place): Promise<Float32Array> {
  const { cells, rows, columns, sourceRows, sourceColumns } = squeeze(findEdges(band))
  const verdict = (await finder.run({ cells: new Tensor('uint8', cells, [rows, columns, CELL_BYTES]) })).verdict!.data as Float32Array
  const sightings: number[] = []
  for (let row = 0; row < rows; row++) {
    const y = top + (sourceRows[row]! + 0.5) * CELL_HEIGHT
    if (y < start || y >= end) continue
    for (let column = 0; column < columns; column++) {
      // Each square of four cells has their four logits, then their offsets, then their sizes.
      const at = 12 * ((row >> 1) * (columns >> 1) + (column >> 1)) + 2 * (row & 1) + (column & 1)
      if (verdict[at]! >= LEAST_LOGIT) sightings.push(sourceColumns[column]!, y + verdict[at + 4]! * CELL_HEIGHT, verdict[at + 8]!, 1 / (1 + Math.exp(-verdict[at]!)))
    }
  }
  return Float32Array.from(sightings)
}
