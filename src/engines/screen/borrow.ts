import type { Stretch } from './crop.ts'

/** In ems. */
const SHORT = 2.2
const ROW_REACH = 12
const COLUMN_REACH = 2.6

/**
 * A lone `+` or `-` shows neither its size nor its line, and at the wrong size it is another character.
 * Where the text around a short stretch disagrees with it, this offers that text's measures as a second reading.
 */
export function borrowMeasures(stretches: Stretch[]): Stretch[] {
  const isShort = ({ left, right, size }: Stretch): boolean => right - left < SHORT * size
  const sorted = stretches.toSorted((a, b) => a.middle - b.middle)
  return sorted.flatMap((own, index) => {
    if (!isShort(own)) return []
    const distance = (other: Stretch): number =>
      Math.max(0, other.left - own.right, own.left - other.right) / ROW_REACH + Math.abs(other.middle - own.middle) / COLUMN_REACH
    const [lender] = sorted.slice(Math.max(0, index - 12), index + 12)
      .filter(other => !isShort(other) && distance(other) < other.size && other.size < 2 * own.size && other.size > 0.7 * own.size)
      .sort((a, b) => distance(a) - distance(b))
    if (!lender) return []
    const middle = Math.abs(lender.middle - own.middle) < 0.4 * lender.size ? lender.middle : own.middle
    const differs = Math.abs(Math.log(lender.size / own.size)) > 0.15 || Math.abs(middle - own.middle) > 0.12 * lender.size
    return differs ? { ...own, middle, size: lender.size } : []
  })
}
