import { quantile, sum } from '../../numbers.ts'
import { type Box, enclose, type Raster } from '../../page.ts'
import { area, bottom, grow, indexBoxes, overlapX, overlapY, right, Sets } from '../geometry.ts'
import { type EdgeMap, findEdges } from './edges.ts'

/** A connected outline, with its horizontal runs of pixels. */
interface Outline extends Box {
  runs: Box[]
}

/** Three times what a 4K screen full of small text has. It bounds memory on dithered pictures. */
const MAX_RUNS = 3e6

function connect(runs: Box[]): Outline[] {
  const sets = new Sets()
  let above = 0
  for (const [i, run] of runs.entries()) {
    while (runs[above]!.y < run.y - 1 || (runs[above]!.y < run.y && right(runs[above]!) < run.x)) above++
    for (let j = above; runs[j]!.y < run.y && runs[j]!.x <= right(run); j++) sets.join(i, j)
  }
  return sets.group(runs).map(members => ({ ...enclose(members), runs: members }))
}

function findRuns({ data, width, height }: EdgeMap): Box[] {
  const runs: Box[] = []
  for (let y = 0; y < height; y++) {
    if (runs.length > MAX_RUNS) throw new RangeError('the image is too finely patterned to search for text')
    const row = data.subarray(y * width, (y + 1) * width)
    for (let x = row.indexOf(1); x >= 0; x = row.indexOf(1, x)) {
      const start = x
      while (row[x]) x++
      runs.push({ x: start, y, width: x - start, height: 1 })
    }
  }
  return runs
}

const contains = (outer: Box, inner: Box): boolean => overlapX(outer, inner) === inner.width && overlapY(outer, inner) === inner.height

/** The letters that touch a frame, a grid or an underline: what is left without the long straight strokes and the corners. */
function withoutRules(frame: Outline, edges: EdgeMap, textHeight: number): Box[] {
  const hasSides = frame.height > textHeight * 1.6
  const reach = Math.min(Math.ceil(textHeight * 1.7), Math.floor(frame.height * 0.7))
  function isUpright({ x, y, width }: Box): boolean {
    const at = (row: number): number | undefined => edges.data[row * edges.width + x + (width >> 1)]
    let [top, end] = [y, y + 1]
    while (end - top < reach && at(top - 1)) top--
    while (end - top < reach && at(end)) end++
    return end - top >= reach
  }
  const isCorner = (box: Box): boolean => hasSides && (box.x - frame.x < 3 || right(frame) - right(box) < 3)
  return connect(frame.runs.filter(run => run.width < textHeight * 2.2 && !(hasSides && isUpright(run)))).filter(
    box => box.height > textHeight / 2 && box.height < textHeight * 1.6 && box.width < textHeight * 12 && !isCorner(box),
  )
}

const rulesOf = ({ runs, width, height }: Outline): Box[] => runs.filter(run => run.width > Math.max(width / 2, height * 1.1))

/** A character such as 国 or 四 also holds outlines, but it is not very wide, and they fill much of it. */
function isFrame(outline: Outline, inside: Box[], textHeight: number, usualHeight: number): boolean {
  const { width, height, runs } = outline
  if (!inside.some(box => box.width < width / 2)) return false
  const filled = sum(inside.map(area)) / area(outline)
  if (rulesOf(outline).length > 0 && (width > height * 4 || (width > height * 1.4 && filled < 0.35))) return true
  const isStraight = new Set(runs.map(run => run.x)).size < height / 5
  return textHeight > usualHeight / 2 && ((inside.length > 3 && height > textHeight * 4) || (isStraight && filled < 0.2))
}

/** A rule, an indent guide or an empty box. */
function isDecoration(outline: Outline, usualHeight: number): boolean {
  const { y, width, height } = outline
  if (width <= 4 ? height > Math.max(22, usualHeight * 2) : height > width * 12) return true
  if (height <= 4) return width > usualHeight * 6
  const rules = rulesOf(outline)
  return width > height * 2.5 && height > 16 && rules.some(run => run.y < y + 3) && rules.some(run => run.y > y + height - 4)
}

/** The boxes of everything that could be a character or part of one. Frames, rules and underlines are left out. */
export function findMarks(raster: Raster): Box[] {
  const edges = findEdges(raster)
  const outlines = connect(findRuns(edges))
  const near = indexBoxes(outlines)
  const usualHeight = quantile(outlines.map(box => box.height).filter(height => height >= 5), 0.6)
  const marks = outlines.flatMap((outline): Box[] => {
    if (Math.max(outline.width, outline.height) < 20) return area(outline) > 2 ? [outline] : []
    const inside = near(outline)
      .map(i => outlines[i]!)
      .filter(other => other !== outline && other.height >= 5 && contains(grow(outline, 3), other))
    const textHeight = quantile(inside.map(box => box.height), 0.75)
    if (isFrame(outline, inside, textHeight, usualHeight)) return withoutRules(outline, edges, textHeight)
    return isDecoration(outline, usualHeight) ? [] : [outline]
  })
  // A step is marked on the pixel before it, so an outline begins one pixel early.
  return marks.map(box => {
    const [x, y] = [box.x && box.x + 1, box.y && box.y + 1]
    return { x, y, width: Math.max(1, right(box) - x), height: Math.max(1, bottom(box) - y) }
  })
}
