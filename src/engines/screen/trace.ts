// From the finder's verdict on each cell to straight stretches of text.
import type { Stretch } from './crop.ts'
import { CELL_HEIGHT, CELL_WIDTH } from './edges.ts'
import type { Squeezed } from './squeeze.ts'

/** Where a line crosses one column of cells. */
interface Point {
  x: number
  y: number
  logSize: number
  weight: number
}

// Below even odds, because the reader drops what is not text, and nothing brings back a bracket that was missed.
const LEAST_LOGIT = -1.5
const BASE_SIZE = 16
/** Pieces of a line this close, in ems, are read as one. It is over twice the margin of a crop, so no two crops share a character. */
const JOINED_GAP = 1

function pointsIn(column: number, verdict: Float32Array, { rows, columns, sourceRows, sourceColumns }: Squeezed): Point[] {
  const points: Point[] = []
  for (let row = 0; row < rows; row++) {
    // Each square of four cells has their four logits, then their offsets, then their sizes.
    const at = 12 * ((row >> 1) * (columns >> 1) + (column >> 1)) + 2 * (row & 1) + (column & 1)
    if (verdict[at]! < LEAST_LOGIT) continue
    const weight = 1 / (1 + Math.exp(-verdict[at]!))
    const y = (sourceRows[row]! + 0.5 + verdict[at + 4]!) * CELL_HEIGHT
    const logSize = verdict[at + 8]!
    const above = points.at(-1)
    if (above && Math.abs(y - above.y) < 0.5 * BASE_SIZE * Math.exp(logSize)) {
      above.weight += weight
      above.y += ((y - above.y) * weight) / above.weight
      above.logSize += ((logSize - above.logSize) * weight) / above.weight
    } else points.push({ x: (sourceColumns[column]! + 0.5) * CELL_WIDTH, y, logSize, weight })
  }
  return points
}

function fit(points: Point[]): Stretch {
  const total = points.reduce((sum, { weight }) => sum + weight, 0)
  const mean = (value: (point: Point) => number): number => points.reduce((sum, point) => sum + point.weight * value(point), 0) / total
  const [x, y, size] = [mean(point => point.x), mean(point => point.y), BASE_SIZE * Math.exp(mean(point => point.logSize))]
  const [left, right] = [points[0]!.x - CELL_WIDTH / 2, points.at(-1)!.x + CELL_WIDTH / 2]
  const tilt = mean(point => (point.x - x) * (point.y - y)) / mean(point => (point.x - x) ** 2)
  // Screen text is level, and shearing it for a rise that is only noise would blur it.
  const slope = right - left > 3 * size && Math.abs(tilt) * (right - left) > 0.22 * size ? tilt : 0
  return { left, right, middle: y + slope * (left - x), slope, size }
}

export function traceStretches(verdict: Float32Array, grid: Squeezed): Stretch[] {
  const trails: { points: Point[]; column: number; y: number; logSize: number }[] = []
  let open: typeof trails = []
  for (let column = 0; column < grid.columns; column++) {
    open = open.filter(trail => (column - trail.column - 1) * CELL_WIDTH <= JOINED_GAP * BASE_SIZE * Math.exp(trail.logSize))
    for (const point of pointsIn(column, verdict, grid)) {
      const reach = 0.3 * BASE_SIZE * Math.exp(point.logSize)
      let trail = open.find(({ column: last, y, logSize }) =>
        last < column && Math.abs(point.y - y) < reach && Math.abs(point.logSize - logSize) < (last === column - 1 ? 0.5 : 0.3))
      if (!trail) {
        trail = { points: [], column, y: point.y, logSize: point.logSize }
        trails.push(trail)
        open.push(trail)
      }
      trail.points.push(point)
      trail.column = column
      trail.y += 0.4 * (point.y - trail.y)
      trail.logSize += 0.3 * (point.logSize - trail.logSize)
    }
  }
  return trails.map(({ points }) => fit(points))
}
