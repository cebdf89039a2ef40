import { type Box, enclose } from '../../page.ts'
import { cluster, grow, indexBoxes, overlapX, overlapY, quantile, sum } from '../geometry.ts'

/** Marks that follow each other from left to right: a line of text, if it is text at all. */
export interface Row {
  box: Box
  marks: Box[]
  /** The height of its taller characters. */
  size: number
}

function toRow(marks: Box[]): Row {
  const tallest = quantile(marks.map(mark => mark.height), 1)
  const heights = marks.map(mark => mark.height).filter(height => height > tallest / 3)
  return { box: enclose(marks), marks: marks.sort((a, b) => a.x - b.x), size: quantile(heights, 0.8) }
}

const sideways = (box: Box, by: number): Box => ({ ...box, x: box.x - by, width: box.width + 2 * by })

/** Join neighbours of like height, with gaps of up to `gap` times that height. */
export function chainMarks(marks: readonly Box[], gap: number): Row[] {
  return cluster(marks, mark => mark, mark => sideways(mark, mark.height * gap), (a, b) => {
    const [low, high] = [Math.min(a.height, b.height), Math.max(a.height, b.height)]
    return high < low * 2.2 && overlapY(a, b) > Math.max(low * 0.6, high * 0.4)
  }).map(toRow)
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
  return cluster(rows, row => row.box, box => sideways(box, box.height * 1.3), (a, b) => {
    const [left, next] = a.box.x < b.box.x ? [a, b] : [b, a]
    // Only the facing ends are compared, because the boxes of skewed rows overlap.
    const [end, start] = [enclose(left.marks.filter(mark => overlapX(mark, next.marks[0]!) > -left.size * 4)), enclose(next.marks.slice(0, 4))]
    const [low, high] = [Math.min(a.size, b.size), Math.max(a.size, b.size)]
    return high < low * 2 && -overlapX(a.box, b.box) < high * 1.5 && overlapY(end, start) > Math.min(end.height, start.height) * 0.7
  }).map(group => toRow(group.flatMap(row => row.marks)))
}

export function findRows(marks: readonly Box[]): Row[] {
  const rows = joinRows(adoptSmallRows(joinRows(adoptSmallRows(chainMarks(marks, 1.3)))))
  return rows.filter(row => row.size >= 5).sort((a, b) => a.box.y - b.box.y || a.box.x - b.box.x)
}

/** Whether a row has the make of a word or more: several characters of like height, and not one shape repeated. */
export function looksLikeText({ box, marks, size }: Row): boolean {
  const characters = marks.filter(({ height }) => height > size / 2)
  const isRepeat = characters.every(({ width, height }) => Math.abs(width - characters[0]!.width) + Math.abs(height - characters[0]!.height) < 2)
  const covered = sum(marks.map(({ width }) => width))
  return size >= 6 && characters.length >= 2 && !isRepeat && box.width > size * 1.8 && covered > box.width / 2 && box.height < size * 1.8 + box.width / 4
}

/** A stricter test, which stars, gravel and leaves fail: enough to say that there is text when nothing could read it. */
export function isSurelyText(row: Row): boolean {
  const { box, marks, size } = row
  const covered = sum(marks.filter(({ height }) => height > size / 2).map(({ width }) => width))
  return looksLikeText(row) && size >= 7 && box.width > size * 2.8 && covered > box.width * 0.55 && box.height < size * 1.5 + box.width / 12
}
