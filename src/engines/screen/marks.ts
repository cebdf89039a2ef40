/** The centre of a character in a crop, and how sure the reader is that there is exactly one there. */
export interface Mark {
  column: number
  certainty: number
}

// Below this, the density is the ground between two characters.
const FLOOR = 0.03

/** The reader draws a hump of area one on each character. Where humps merge, as in `ill` or `____`, their area still counts them. */
export function findMarks(density: Float32Array, start: number, end: number): Mark[] {
  const marks: Mark[] = []
  let leftOver = 0
  for (let first = start; first < end; first++) {
    if (density[first]! < FLOOR) continue
    let [last, area] = [first, 0]
    for (; last < end && density[last]! >= FLOOR; last++) area += density[last]!
    const count = Math.round(area)
    // Healthy humps vary by a fifth. A hump too small to count casts doubt on its neighbours instead.
    const certainty = Math.min(1, 1.35 - 1.7 * Math.abs(area - count))
    if (count === 0) {
      leftOver = 1 - certainty
      if (marks.length > 0) marks.at(-1)!.certainty *= Math.max(0.7, certainty)
    }
    for (let index = 0, at = first, passed = 0; index < count; index++) {
      const wanted = ((index + 0.5) * area) / count
      while (passed + density[at]! < wanted) passed += density[at++]!
      marks.push({ column: at + (wanted - passed) / density[at]!, certainty: certainty * Math.max(0.7, 1 - leftOver) })
      leftOver = 0
    }
    first = last
  }
  return marks
}
