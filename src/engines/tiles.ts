import { crop } from '../image/transform.ts'
import type { Line, Raster } from '../page.ts'
import { bottom, coincide } from './geometry.ts'
import { placeLine } from './lines.ts'

/** Bands share this part of their height, so any line shorter than that is whole in one of them. */
const OVERLAP = 1 / 8

/** Read a long image in overlapping bands. A line that two bands saw is taken from the one in which it is farther from the cut. */
export async function readInBands(raster: Raster, bandHeight: number, read: (band: Raster) => Promise<Line[]>): Promise<Line[]> {
  if (raster.height <= bandHeight) return read(raster)
  const overlap = Math.floor(bandHeight * OVERLAP)
  const lines: Line[] = []
  let above: Line[] = []
  for (let y = 0; y + overlap < raster.height; y += bandHeight - overlap) {
    const band = crop(raster, { x: 0, y, width: raster.width, height: bandHeight })
    const below = (await read(band)).map(line => placeLine(line, 1, { x: 0, y }))
    const shared = above.filter(line => bottom(line.box) > y)
    const beaten = new Set<Line>()
    // Judged pair by pair, because two bands never quite agree on where a line is.
    for (const upper of shared) {
      for (const lower of below.filter(line => coincide(upper.box, line.box))) {
        beaten.add(y + overlap - bottom(upper.box) >= lower.box.y - y ? lower : upper)
      }
    }
    // What touches a cut and has no twin is the sliver of a line that the other band holds whole.
    const isSliver = (line: Line): boolean => line.box.height < overlap / 2 && y > 0
    lines.push(...above.filter(line => !beaten.has(line) && !(isSliver(line) && bottom(line.box) >= y + overlap - 1)))
    above = below.filter(line => !beaten.has(line) && !(isSliver(line) && line.box.y <= y + 1))
  }
  return [...lines, ...above]
}
