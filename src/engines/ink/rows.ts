import { quantile, sum } from '../../numbers.ts'
import { type Box, enclose } from '../../page.ts'
import { area, cluster, grow, indexBoxes, overlapX, overlapY } from '../geometry.ts'

/** Marks that follow each other from left to right: a line of text, if it is text at all. */
export interface Row {
  box: Box
  marks: Box[]
  /** The height of its taller characters. */
  size: number
}

function toRow(marks: Box[]): Row {
  const tallest = quantile(
    marks.map(mark => mark.height),
    1,
  )
  const heights = marks.map(mark => mark.height).filter(height => height > tallest / 3)
  return { box: enclose(marks), marks: marks.sort((a, b) => a.x - b.x), size: quantile(heights, 0.8) }
}

const sideways = (box: Box, by: number): Box => ({ ...box, x: box.x - by, width: box.width + 2 * by })

/** Join neighbours of like height, with gaps of up to `gap` times that height. */
export function chainMarks(marks: readonly Box[], gap: number): Row[] {
  return cluster(
    marks,
    mark => mark,
    mark => sideways(mark, mark.height * gap),
    (a, b) => {
      const [low, high] = [Math.min(a.height, b.height), Math.max(a.height, b.height)]
      return high < low * 2.2 && overlapY(a, b) > Math.max(low * 0.6, high * 0.4)
    },
  ).map(toRow)
}

/** Give dots, accents, commas, underscores and the loose strokes of Chinese characters to the row that they belong to. */
function adoptSmallRows(rows: Row[]): Row[] {
  const near = indexBoxes(rows.map(row => sideways(grow(row.box, row.size * 0.45), row.size * 1.2)))
  const hosts = rows.map(guest => {
    const isWord = guest.marks.length > 2 && guest.size > 5 && guest.box.width > guest.box.height * 2
    let [best, closest] = [guest, Infinity]
    for (const host of near(guest.box).map(i => rows[i]!)) {
      if (guest.box.height > host.size * 0.7 || (isWord && guest.marks.length > host.marks.length)) continue
      const beside = enclose(host.marks.filter(mark => overlapX(mark, guest.box) > -host.size * 2))
      const distance = Math.abs(guest.box.y + guest.box.height / 2 - beside.y - beside.height / 2)
      const outside = -overlapY(guest.box, beside)
      const isOwnLine = outside > -guest.box.height / 2 && (guest.marks.length > 4 || (guest.marks.length > 2 && guest.size > 5))
      if (outside < host.size * 0.4 && !isOwnLine && distance < closest) [best, closest] = [host, distance]
    }
    return best
  })
  const hostOf = new Map(rows.map((row, i) => [row, hosts[i]!]))
  const gathered = new Map<Row, Box[]>()
  for (const row of rows) {
    let host = row
    while (hostOf.get(host) !== host) host = hostOf.get(host)!
    gathered.set(host, [...(gathered.get(host) ?? []), ...row.marks])
  }
  return [...gathered.values()].map(toRow)
}

/** Rows in which small marks had left a gap. */
function joinRows(rows: Row[]): Row[] {
  return cluster(
    rows,
    row => row.box,
    box => sideways(box, box.height * 1.3),
    (a, b) => {
      const [left, next] = a.box.x < b.box.x ? [a, b] : [b, a]
      // Only the facing ends are compared, because the boxes of skewed rows overlap.
      const [end, start] = [
        enclose(left.marks.filter(mark => overlapX(mark, next.marks[0]!) > -left.size * 4)),
        enclose(next.marks.slice(0, 4)),
      ]
      const [low, high] = [Math.min(a.size, b.size), Math.max(a.size, b.size)]
      return (
        high < low * 2 && -overlapX(a.box, b.box) < high * 1.5 && overlapY(end, start) > Math.min(end.height, start.height) * 0.7
      )
    },
  ).map(group => toRow(group.flatMap(row => row.marks)))
}

export function findRows(marks: readonly Box[]): Row[] {
  const rows = joinRows(adoptSmallRows(joinRows(adoptSmallRows(chainMarks(marks, 1.3)))))
  return rows.filter(row => row.size >= 5).sort((a, b) => a.box.y - b.box.y || a.box.x - b.box.x)
}

const charactersOf = ({ marks, size }: Row): Box[] => marks.filter(({ height }) => height > size / 2)

/** Whether each character is level with the one before it, as in one line, however skewed. */
export function isOneLine(row: Row): boolean {
  const characters = charactersOf(row)
  const level = characters.filter((mark, i) => i === 0 || overlapY(mark, characters[i - 1]!) > 0)
  return row.box.height < row.size * 2.2 || level.length >= characters.length * 0.85
}

/** Whether a row has the make of a word or more: several characters of like height, and not one shape repeated. */
export function looksLikeText(row: Row): boolean {
  const { box, marks, size } = row
  const characters = charactersOf(row)
  const [first] = characters
  const isRepeat = characters.every(({ width, height }) => Math.abs(width - first!.width) + Math.abs(height - first!.height) < 2)
  if (size < 6 || isRepeat || box.width < size * 1.8) return false
  // Lines that touch each other come as one row, which is then densely filled.
  return isOneLine(row) ? sum(marks.map(({ width }) => width)) > box.width / 2 : sum(characters.map(area)) > area(box) * 0.3
}

/** A stricter test, which stars, gravel and leaves fail: enough to say that there is text when nothing could read it. */
export function isSurelyText(row: Row): boolean {
  const { box, size } = row
  const characters = charactersOf(row)
  const isSolid = sum(characters.map(({ width }) => width)) > box.width * 0.55
  return looksLikeText(row) && isSolid && size >= 7 && box.width > size * 2.8 && box.height < size * 1.5 + box.width / 8
}
