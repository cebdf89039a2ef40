import type { Raster } from '../../page.ts'

export const CELL_WIDTH = 8
export const CELL_HEIGHT = 4
/** For each pair of pixels in a cell: the contrast across, then the contrast down. */
export const CELL_BYTES = CELL_WIDTH * CELL_HEIGHT

/** What the line finder sees. Colour and polarity are gone, and any flat area is zero. */
export interface EdgeGrid {
  cells: Uint8Array
  rows: number
  columns: number
}

// Steps this small are gradients and compression noise. The square root lifts faint text towards strong text.
const NOISE_FLOOR = 8
const STRENGTH = Uint8Array.from({ length: 6 * 255 + 1 }, (_, sum) => Math.min(255, 7.5 * Math.sqrt(Math.max(0, sum - NOISE_FLOOR))))

function step(data: Uint8Array, a: number, b: number): number {
  return Math.abs(data[a]! - data[b]!) + Math.abs(data[a + 1]! - data[b + 1]!) + Math.abs(data[a + 2]! - data[b + 2]!)
}

/** `up` is how many bytes back the row above is. */
function edgesOfRow(data: Uint8Array, view: DataView, start: number, width: number, up: number, cells: Uint8Array, firstCell: number): void {
  for (let left = 0, cell = firstCell; left < width; left += CELL_WIDTH, cell += CELL_BYTES) {
    const right = Math.min(width, left + CELL_WIDTH)
    let at = start + left * 3
    if (left > 0 && right - left === CELL_WIDTH && isFlat(view, at, up)) continue
    for (let x = left, out = cell; x < right; x += 2, at += 6) {
      const next = x + 1 < right ? at + 3 : at
      cells[out++] = STRENGTH[step(data, at, x === 0 ? at : at - 3) + step(data, next, at)]!
      cells[out++] = STRENGTH[step(data, at, at - up) + step(data, next, next - up)]!
    }
  }
}

export function findEdges({ data, width, height }: Raster): EdgeGrid {
  const rows = Math.ceil(height / CELL_HEIGHT)
  const columns = Math.ceil(width / CELL_WIDTH)
  const cells = new Uint8Array(rows * columns * CELL_BYTES)
  const view = new DataView(data.buffer, data.byteOffset, data.length)
  for (let y = 0; y < height; y++) {
    const firstCell = Math.floor(y / CELL_HEIGHT) * columns * CELL_BYTES + (y % CELL_HEIGHT) * CELL_WIDTH
    edgesOfRow(data, view, y * width * 3, width, y === 0 ? 0 : width * 3, cells, firstCell)
  }
  return { cells, rows, columns }
}

/** Most of a screenshot is flat, and comparing four bytes at a time finds that out several times faster. */
function isFlat(view: DataView, start: number, up: number): boolean {
  for (let at = start; at < start + CELL_WIDTH * 3; at += 4) {
    const bytes = view.getInt32(at, true)
    if (bytes !== view.getInt32(at - 3, true) || bytes !== view.getInt32(at - up, true)) return false
  }
  return true
}
