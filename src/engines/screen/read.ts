import { runsOf, sum } from '../../numbers.ts'
import type { Raster } from '../../page.ts'
import { CROP_TEXT_SIZE, cropColumns, type Stretch } from './crop.ts'
import { countPieces, type Threads } from './threads.ts'
import type { Transcript } from './transcribe.ts'

/** A ribbon has enough columns to be worth a call, and few enough to stay in the processor's cache. */
const [LEAST_COLUMNS, MOST_COLUMNS] = [150, 1200]
/** Sparse text must not make one band of a long screenshot. */
const MOST_ROWS = 512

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
  return ribbons.flatMap(ribbon => {
    const bandOf = ({ middle }: Stretch): number => Math.floor((middle - ribbon[0]!.middle) / MOST_ROWS)
    return runsOf(ribbon, (stretch, previous) => bandOf(stretch) !== bandOf(previous))
  })
}

/** The rows of the image that the crops can draw on. */
function rowsAround(ribbon: Stretch[], height: number): [number, number] {
  const limits = ribbon.flatMap(({ left, right, middle, slope, size }) =>
    [middle, middle + slope * (right - left)].flatMap(y => [y - size - 2, y + size + 2]))
  return [Math.min(...limits), Math.max(...limits)].map(y => Math.min(height, Math.max(0, Math.round(y)))) as [number, number]
}

/** One transcript for each stretch. */
export async function readStretches(threads: Threads, image: Raster, stretches: Stretch[], signal: AbortSignal): Promise<Transcript[]> {
  const read = await Promise.all(toRibbons(stretches).map(async ribbon => {
    const rows = rowsAround(ribbon, image.height)
    const lines = await threads.run('transcribe', image, rows, ribbon.map(each => ({ ...each, middle: each.middle - rows[0] })), signal)
    return lines.map((glyphs, index) => ({ stretch: ribbon[index]!, glyphs }))
  }))
  return read.flat()
}
