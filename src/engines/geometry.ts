import type { Box } from '../page.ts'

export const right = (box: Box): number => box.x + box.width
export const bottom = (box: Box): number => box.y + box.height
export const area = (box: Box): number => box.width * box.height

/** Negative when there is a gap. */
export const overlapX = (a: Box, b: Box): number => Math.min(right(a), right(b)) - Math.max(a.x, b.x)
export const overlapY = (a: Box, b: Box): number => Math.min(bottom(a), bottom(b)) - Math.max(a.y, b.y)

/** Whether two engines' boxes are about the same text: they share most of a line's height, and some width. */
export function coincide(a: Box, b: Box): boolean {
  return overlapY(a, b) > Math.min(a.height, b.height) / 2 && overlapX(a, b) > Math.min(a.width, b.width, a.height, b.height) / 2
}

export const grow = ({ x, y, width, height }: Box, by: number): Box => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
})

export const transpose = ({ x, y, width, height }: Box): Box => ({ x: y, y: x, width: height, height: width })

/** Scale a box, then move it. */
export function place({ x, y, width, height }: Box, scale: number, origin: { x: number; y: number }): Box {
  return { x: x * scale + origin.x, y: y * scale + origin.y, width: width * scale, height: height * scale }
}

/** Disjoint sets of the numbers from 0. */
export class Sets {
  private readonly parents: number[] = []

  find(member: number): number {
    while (this.parents.length <= member) this.parents.push(this.parents.length)
    let root = member
    while (this.parents[root] !== root) root = this.parents[root] = this.parents[this.parents[root]!]!
    return root
  }

  join(a: number, b: number): void {
    const [first, second] = [this.find(a), this.find(b)]
    this.parents[Math.max(first, second)] = Math.min(first, second)
  }

  /** The items in their sets, where each is known by its index. */
  group<T>(items: readonly T[]): T[][] {
    const groups = new Map<number, T[]>()
    for (const [i, item] of items.entries()) {
      const root = this.find(i)
      if (!groups.get(root)?.push(item)) groups.set(root, [item])
    }
    return [...groups.values()]
  }
}

const GRID = 64

/** Returns a search for the indices of the boxes that touch an area, in time that does not grow with the page. */
export function indexBoxes(boxes: readonly Box[]): (area: Box) => number[] {
  function cellsOf(box: Box): number[] {
    const cells: number[] = []
    for (let row = Math.floor(box.y / GRID); row <= bottom(box) / GRID; row++) {
      for (let column = Math.floor(box.x / GRID); column <= right(box) / GRID; column++) cells.push(row * 4096 + column)
    }
    return cells
  }
  const grid = new Map<number, number[]>()
  for (const [i, box] of boxes.entries()) for (const cell of cellsOf(box)) if (!grid.get(cell)?.push(i)) grid.set(cell, [i])
  return wanted => {
    const found = new Set<number>()
    for (const cell of cellsOf(wanted)) {
      for (const i of grid.get(cell) ?? []) if (overlapX(boxes[i]!, wanted) >= 0 && overlapY(boxes[i]!, wanted) >= 0) found.add(i)
    }
    return [...found]
  }
}

/** Group boxes that are linked, directly or through others. `reach` is where a box looks for candidates. */
export function cluster<T>(
  items: readonly T[],
  boxOf: (item: T) => Box,
  reach: (box: Box) => Box,
  linked: (a: T, b: T) => boolean,
): T[][] {
  const boxes = items.map(boxOf)
  const near = indexBoxes(boxes)
  const sets = new Sets()
  for (const [i, box] of boxes.entries())
    for (const j of near(reach(box))) if (i !== j && linked(items[i]!, items[j]!)) sets.join(i, j)
  return sets.group(items)
}
