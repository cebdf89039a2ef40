import { clip } from '../../image/transform.ts'
import { type Box, enclose, type Raster } from '../../page.ts'
import { sum } from '../geometry.ts'
import { CROP_TEXT_SIZE, cropColumns, type Stretch } from './crop.ts'
import { countPieces, type Threads } from './threads.ts'
import type { Transcript } from './transcribe.ts'

/** A ribbon has enough columns to be worth a call, and few enough to stay in the processor's cache. */
const [LEAST_COLUMNS, MOST_COLUMNS] = [150, 1200]

const columnsOf = (stretch: Stretch): number => cropColumns(stretch) + CROP_TEXT_SIZE

/** Neighbouring stretches, in groups of about equal work. */
function toRibbons(stretches: Stretch[]): Stretch[][] {
  const total = sum(stretches.map(columnsOf))
  const count = countPieces(total, LEAST_COLUMNS, MOST_COLUMNS)
  const ribbons = Array.from({ length: count }, (): Stretch[] => [])
  let passed = 0
  for (const stretch of stretches.toSorted((a, b) => a.middle - b.middle)) {
    ribbons[Math.floor(((passed + columnsOf(stretch) / 2) * count) / total)]!.push(stretch)
    passed += columnsOf(stretch)
  }
  return ribbons.filter(ribbon => ribbon.length > 0)
}

/** Every pixel that the stretch's crop can draw on. */
function surroundings({ left, right, middle, slope, size }: Stretch): Box {
  const [reach, rise] = [size + CROP_TEXT_SIZE / 2, slope * (right - left)]
  return { x: left - reach, y: middle + Math.min(0, rise) - reach, width: right - left + 2 * reach, height: Math.abs(rise) + 2 * reach }
}

/** One transcript for each stretch. */
export async function readStretches(threads: Threads, image: Raster, stretches: Stretch[], signal: AbortSignal): Promise<Transcript[]> {
  const read = await Promise.all(toRibbons(stretches).map(async ribbon => {
    const region = clip(image, enclose(ribbon.map(surroundings)))
    const moved = ribbon.map(each => ({ ...each, left: each.left - region.x, right: each.right - region.x, middle: each.middle - region.y }))
    const lines = await threads.run('transcribe', image, region, moved, signal)
    for (const glyphs of lines) for (const glyph of glyphs) glyph.x += region.x
    return lines.map((glyphs, index) => ({ stretch: ribbon[index]!, glyphs }))
  }))
  return read.flat()
}
