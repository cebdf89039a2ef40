// From the cells where the finder saw text to straight stretches of text.
import type { Stretch } from './crop.ts'
import { CELL_WIDTH } from './edges.ts'

/** Where a line crosses one column of cells. */
interface Point {
  x: number
  y: number
  logSize: number
  weight: number
}

const BASE_SIZE = 16
/** Pieces of a line this close, in ems, are read as one. It is over twice the margin of a crop, so no two crops share a character. */
const JOINED_GAP = 1

/** Merges the cells that saw the same line. Columns come left to right, and their points top down. */
function pointsByColumn(bands: Float32Array[]): [number, Point[]][] {
  const columns = new Map<number, Point[]>()
  for (const sightings of bands) {
    for (let at = 0; at < sightings.length; at += 4) {
      const column = sightings[at]!
      const point = { x: (column + 0.5) * CELL_WIDTH, y: sightings[at + 1]!, logSize: sightings[at + 2]!, weight: sightings[at + 3]! }
      const points = columns.get(column)
      const above = points?.at(-1)
      if (above && Math.abs(point.y - above.y) < 0.5 * BASE_SIZE * Math.exp(point.logSize)) {
        above.weight += point.weight
        above.y += ((point.y - above.y) * point.weight) / above.weight
        above.logSize += ((point.logSize - above.logSize) * point.weight) / above.weight
      } else if (points) points.push(point)
      else columns.set(column, [point])
    }
  }
  return [...columns].sort(([a], [b]) => a - b)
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

/** Takes what `sightLines` found in each band, top down, so a line that crosses a seam stays whole. */
export function traceStretches(bands: Float32Array[]): Stretch[] {
  const trails: { points: Point[]; column: number; y: number; logSize: number }[] = []
  let open: typeof trails = []
  for (const [column, points] of pointsByColumn(bands)) {
    open = open.filter(trail => (column - trail.column - 1) * CELL_WIDTH <= JOINED_GAP * BASE_SIZE * Math.exp(trail.logSize)).sort((a, b) => a.y - b.y)
    const earlier = open.length
    let first = 0
    for (const point of points) {
      const reach = 0.3 * BASE_SIZE * Math.exp(point.logSize)
      while (first < earlier && open[first]!.y < point.y - reach) first++
      let trail: (typeof trails)[number] | undefined
      for (let index = first; !trail && index < earlier && open[index]!.y < point.y + reach; index++) {
        const { column: last, logSize } = open[index]!
        if (last < column && Math.abs(point.logSize - logSize) < (last === column - 1 ? 0.5 : 0.3)) trail = open[index]
      }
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
