import { CELL_BYTES, type EdgeGrid } from './edges.ts'

/** Part of an edge grid with its empty stretches shortened. The finder's cost is its area, and screenshots are mostly empty. */
export interface Squeezed extends EdgeGrid {
  /** The row and the column of the full grid that each one came from. Those in the margin lie outside it. */
  sourceRows: number[]
  sourceColumns: number[]
}

// What is left of a run is still too long to pass for the space between two words or two lines.
const KEPT_ROWS = 4
const KEPT_COLUMNS = 8
const WORDS = CELL_BYTES / 4
/** The network halves the grid twice. */
const MULTIPLE = 4

/** Every index, except from the middle of long runs in which each repeats the one before. */
function withoutRepeats(count: number, kept: number, isRepeat: (index: number) => boolean): number[] {
  const indices: number[] = []
  for (let start = 0, end = 1; start < count; start = end++) {
    while (end < count && isRepeat(end)) end++
    for (let index = start; index < end; index++) if (index < start + kept / 2 || index >= end - kept / 2) indices.push(index)
  }
  return indices
}

function withMargin(indices: number[], outside: number): number[] {
  const padded = [-1, ...indices, outside]
  while (padded.length % MULTIPLE !== 0) padded.push(outside)
  return padded
}

function repeats(words: Int32Array, start: number, length: number, back: number): boolean {
  for (let at = start; at < start + length; at++) if (words[at] !== words[at - back]) return false
  return true
}

function copyCells(words: Int32Array, rowStart: number, columns: number[], squeezed: Int32Array, first: number): void {
  for (let index = 0, out = first; index < columns.length; index++) {
    for (let at = rowStart + columns[index]! * WORDS, end = at + WORDS; at < end; at++) squeezed[out++] = words[at]!
  }
}

export function squeeze({ cells, rows, columns }: EdgeGrid): Squeezed {
  const words = new Int32Array(cells.buffer, cells.byteOffset, cells.length / 4)
  const stride = columns * WORDS
  const keptRows = withoutRepeats(rows, KEPT_ROWS, row => repeats(words, row * stride, stride, stride))
  const keptColumns = withoutRepeats(columns, KEPT_COLUMNS, column => keptRows.every(row => repeats(words, row * stride + column * WORDS, WORDS, WORDS)))

  const sourceRows = withMargin(keptRows, rows)
  const sourceColumns = withMargin(keptColumns, columns)
  const squeezed = new Int32Array(sourceRows.length * sourceColumns.length * WORDS)
  keptRows.forEach((row, index) => copyCells(words, row * stride, keptColumns, squeezed, ((index + 1) * sourceColumns.length + 1) * WORDS))
  return { cells: new Uint8Array(squeezed.buffer), rows: sourceRows.length, columns: sourceColumns.length, sourceRows, sourceColumns }
}
