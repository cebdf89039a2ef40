import { runsOf } from '../numbers.ts'
import { joinTokens, overlap, type Row, stepsOf } from './rows.ts'

/** Lines as they are shown, with a blank line between paragraphs, groups and chat bubbles. */
export function renderProse(rows: readonly Row[]): string {
  // A value that is centred on a label of two lines goes with the first.
  const lines = runsOf(rows, (row, previous) => row.middle - previous.middle > 0.95 * row.size || row.left < previous.right)
  const leaders = lines.map(line => line[0]!)
  const steps = stepsOf(leaders)
  function isBreak(index: number): boolean {
    const [above, row, step] = [leaders[index - 1]!, leaders[index]!, steps[index - 1]!]
    const size = Math.min(above.size, row.size)
    const usual = Math.min(steps[index - 2] ?? Infinity, steps[index] ?? Infinity)
    const isStaggered = overlap(above, row) < 0 || Math.abs(above.left - row.left) > 2.5 * size
    return step > 1.8 * size && (step > 1.3 * usual || step > 3.2 * size || (isStaggered && step > 2.3 * size))
  }
  return lines.map((line, index) => (index > 0 && isBreak(index) ? '\n' : '') + line.map(row => joinTokens(row.tokens)).join(' ')).join('\n')
}
