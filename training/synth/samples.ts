// Turns a drawn page into what the trainer reads. training/data.py describes the same records.
import { COLUMN_BYTES, CROP_TEXT_SIZE, cropStretch, SEPARATOR_COLUMNS, type Stretch } from '../../src/engines/screen/crop.ts'
import { CELL_BYTES, CELL_HEIGHT, CELL_WIDTH, findEdges } from '../../src/engines/screen/edges.ts'
import { runsOf } from '../../src/numbers.ts'
import { isWide } from '../../src/page.ts'
import { LABELS } from './alphabet.ts'
import type { Page } from './page.ts'
import type { Random } from './random.ts'
import type { Mark } from './sheet.ts'

export const COLUMN_RECORD = COLUMN_BYTES + 4
export const CELL_RECORD = CELL_BYTES + 3
export const PATCH_ROWS = 48
export const PATCH_COLUMNS = 48
const [TEXT, UNSURE] = [1, 2]
/** Larger text is left to a reduced copy of the image. */
const LARGEST_SIZE = 64
/** Smaller text is texture, which must not be taken for a line. */
const SMALLEST_SIZE = 3.5

const centre = (mark: Mark): number => (mark.left + mark.right) / 2

/** Splits a row wherever the gap is wider than `gap` ems. */
const splitAtGaps = (row: Mark[], gap: number): Mark[][] => runsOf(row, (mark, previous) => mark.left - previous.right > gap * mark.size)

function stretchOf(run: Mark[]): Stretch {
  const [first, last] = [run[0]!, run.at(-1)!]
  const mean = (value: (mark: Mark) => number): number => run.reduce((sum, mark) => sum + value(mark), 0) / run.length
  const baseline = (mark: Mark): number => mark.middle + 0.34 * mark.size
  const slope = run.length > 3 && Math.abs(baseline(last) - baseline(first)) > 2 ? (last.middle - first.middle) / (centre(last) - centre(first)) : 0
  return { left: first.left, right: last.right, middle: mean(mark => mark.middle - slope * (centre(mark) - first.left)), slope, size: mean(mark => mark.size) }
}

/** Rows without the characters that the edge of the image has cut away: those with their middle less than `inset` ems inside it. */
function visibleRows({ rows, image }: Page, inset = 0.2): Mark[][] {
  return rows.map(row => row.filter(mark =>
    centre(mark) > 1 && centre(mark) < image.width - 1 && mark.middle > inset * mark.size && mark.middle < image.height - inset * mark.size))
}

function readerRecords(page: Page, stretch: Stretch, marks: Mark[]): Buffer {
  const crop = cropStretch(page.image, stretch)
  const columns = crop.length / COLUMN_BYTES
  const records = Buffer.alloc((columns + SEPARATOR_COLUMNS) * COLUMN_RECORD)
  for (let column = 0; column < columns; column++) records.set(crop.subarray(column * COLUMN_BYTES, (column + 1) * COLUMN_BYTES), column * COLUMN_RECORD)
  const inside = marks.filter(mark => centre(mark) > stretch.left && centre(mark) < stretch.right)
  for (const [index, mark] of inside.entries()) {
    const x = ((centre(mark) - stretch.left) * CROP_TEXT_SIZE) / stretch.size
    const at = Math.floor(x) * COLUMN_RECORD + COLUMN_BYTES
    records.writeUInt16LE(LABELS.get(mark.label)! + 1, at)
    records[at + 2] = (x % 1) * 256
    records[at + 3] = Number(mark.spaced && index > 0) + 2 * Number(mark.offScreen)
  }
  return records
}

/** Crops as the engine would make them, off by about as much as the line finder is. */
export function readerSamples(page: Page, random: Random): Buffer[] {
  const samples = visibleRows(page).flatMap(row => splitAtGaps(row, random.between(1, 2.2)).flatMap(run => {
    const { left, right, middle, slope, size } = stretchOf(run)
    // Chinese this small is rare, and mostly illegible.
    if (size < 7.5 || (size < 10.5 && run.some(mark => isWide(mark.label)) && random.chance(0.75))) return []
    const doubt = run.length < 4 ? 1.7 : 1
    const margin = (): number => size * random.between(0.2, 1.1)
    const start = left - margin()
    // With only dots to go by, the finder may take them for the middle of the line.
    const drop = run.every(mark => mark.label === '.') ? random.between(0, 0.3) * size : 0
    const stretch = {
      left: start,
      right: right + margin(),
      middle: middle + drop + slope * (start - left) + random.normal(0.04 * doubt) * size,
      slope,
      size: size * Math.exp(random.normal(0.055 * doubt)),
    }
    return readerRecords(page, stretch, row)
  }))
  const marks = page.rows.flat()
  for (const { x, y, width, height } of page.decoys.filter(decoy => decoy.width > 0 && random.chance(0.25))) {
    const size = Math.max(9, height * random.between(0.7, 1.1))
    const stretch = { left: x - 0.4 * size, right: x + width + 0.4 * size, middle: y + height / 2, slope: 0, size }
    const touchesText = marks.some(mark => Math.abs(mark.middle - stretch.middle) < size && mark.right > stretch.left && mark.left < stretch.right)
    if (!touchesText) samples.push(readerRecords(page, stretch, []))
  }
  return samples
}

/** A square of the page's edge grid, with the truth for each cell. */
export function finderSample(page: Page, random: Random): Buffer {
  const grid = findEdges(page.image)
  const offset = (have: number, want: number): number => (have > want ? random.integer(-2, have - want + 2) : random.integer(have - want, 0))
  const [firstRow, firstColumn] = [offset(grid.rows, PATCH_ROWS), offset(grid.columns, PATCH_COLUMNS)]
  const records = Buffer.alloc(PATCH_ROWS * PATCH_COLUMNS * CELL_RECORD)
  function recordAt(row: number, column: number): number | undefined {
    const [y, x] = [row - firstRow, column - firstColumn]
    return y >= 0 && y < PATCH_ROWS && x >= 0 && x < PATCH_COLUMNS ? (y * PATCH_COLUMNS + x) * CELL_RECORD : undefined
  }
  for (let cell = 0; cell < grid.rows * grid.columns; cell++) {
    const at = recordAt(Math.floor(cell / grid.columns), cell % grid.columns)
    if (at !== undefined) records.set(grid.cells.subarray(cell * CELL_BYTES, (cell + 1) * CELL_BYTES), at)
  }

  function paint(run: Mark[], kind: number): void {
    const { left, right, middle, slope, size } = stretchOf(run)
    if (size < SMALLEST_SIZE) return
    const reach = kind === TEXT ? Math.max(2.2, 0.17 * size) : Math.max(3.2, 0.27 * size)
    const inset = kind === TEXT ? Math.min(2, (right - left) / 2 - 0.1) : -1
    for (let column = Math.floor((left + inset) / CELL_WIDTH); column * CELL_WIDTH < right - inset; column++) {
      const y = middle + ((column + 0.5) * CELL_WIDTH - left) * slope
      for (let row = Math.ceil((y - reach) / CELL_HEIGHT - 0.5); (row + 0.5) * CELL_HEIGHT < y + reach; row++) {
        const at = recordAt(row, column)
        if (at === undefined) continue
        records[at + CELL_BYTES] = size > LARGEST_SIZE || size < 1.5 * SMALLEST_SIZE ? UNSURE : kind
        records[at + CELL_BYTES + 1] = Math.min(255, Math.max(0, 128.5 + 8 * (y - (row + 0.5) * CELL_HEIGHT)))
        records[at + CELL_BYTES + 2] = 0.5 + 40 * Math.log(size)
      }
    }
  }
  // Whether a middling gap breaks a line does not matter, so it is not taught.
  for (const row of visibleRows(page, 0.05)) for (const run of splitAtGaps(row, 1.9)) paint(run, UNSURE)
  for (const row of visibleRows(page)) for (const run of splitAtGaps(row, 0.9)) paint(run, TEXT)
  return records
}
