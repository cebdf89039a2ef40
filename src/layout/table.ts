// Finds rows that share columns, and writes them as Markdown.
import { median, quantile, runsOf, shareOf } from '../numbers.ts'
import { cellStart, isMonospace, phaseOf, pitchOf } from './monospace.ts'
import { joinTokens, overlap, phrasesOf, type Row, sizeOf, stepsOf } from './rows.ts'
import type { Span, Token } from './tokens.ts'

export interface Table {
  first: number
  end: number
  text: string
}

/** Geometry cannot tell a table of two columns from a form, so such a table must have a heading that says so. */
const HEADING = /^(name|key|value|type|description|meaning|default|option|parameter|property|field|setting|command|shortcut|status|action|item|名称|键|值|类型|说明|描述|含义|参数|属性|字段|选项|命令|快捷键|状态|项目)s?$/i

/** Cells in neighbouring columns can be as close as two words. Known columns tell them apart. */
function splitAtColumns(phrase: Row, columns: Span[]): Span[] {
  const columnOf = (token: Token): number => columns.findIndex(column => overlap(column, token) > 0)
  return runsOf(phrase.tokens, (token, previous) =>
    token.left - previous.right > 0.42 * token.size && columnOf(previous) >= 0 && columnOf(token) > columnOf(previous),
  ).map(run => ({ left: run[0]!.left, right: run.at(-1)!.right }))
}

/** The columns widened to hold one more row, or `undefined` if it runs across two of them. */
function extend(columns: Span[], phrases: Row[]): Span[] | undefined {
  const widened = columns.map(column => ({ ...column }))
  for (const cell of phrases.flatMap(phrase => splitAtColumns(phrase, columns))) {
    const [column, second] = widened.filter(candidate => overlap(candidate, cell) > 0)
    if (second) return undefined
    if (column) Object.assign(column, { left: Math.min(column.left, cell.left), right: Math.max(column.right, cell.right) })
    else widened.push(cell)
  }
  return widened.sort((a, b) => a.left - b.left)
}

function cellsOf(row: Row, columns: Span[]): Token[][] {
  const cells = columns.map((): Token[] => [])
  for (const token of row.tokens) {
    cells[columns.reduce((best, column, index) => (overlap(column, token) > overlap(columns[best]!, token) ? index : best), 0)]!.push(token)
  }
  return cells
}

/** A heading set left need not touch numbers set right. A column with no heading joins a neighbour that it never shares a row with. */
function joinHeadings(found: Span[], rows: Row[]): Span[] {
  const grid = rows.map(row => cellsOf(row, found))
  const columns = found.map((span, column) => ({ ...span, filled: grid.map(cells => cells[column]!.length > 0) }))
  for (let index = columns.length - 1; index >= 0; index--) {
    const column = columns[index]!
    if (column.filled[0]) continue
    const [host] = [columns[index - 1], columns[index + 1]]
      .filter(other => other !== undefined)
      .filter(other => !other.filled.some((filled, row) => filled && column.filled[row]))
      .sort((a, b) => overlap(b, column) - overlap(a, column))
    if (!host) continue
    host.left = Math.min(host.left, column.left)
    host.right = Math.max(host.right, column.right)
    host.filled = host.filled.map((filled, row) => filled || column.filled[row]!)
    columns.splice(index, 1)
  }
  return columns
}

function isAligned(cells: Token[][], size: number): boolean {
  const edges = cells.map(tokens => [tokens[0]!.left, tokens.at(-1)!.right] as const)
  return [0, 0.5, 1].some(share => {
    const places = edges.map(([left, right]) => left + share * (right - left))
    const usual = median(places)
    return shareOf(places, place => Math.abs(place - usual) < 0.45 * size) >= 0.7
  })
}

/** Joins the lines of wrapped cells, which sit closer together than rows do. */
function recordsOf(rows: Row[], columns: Span[]): Token[][][] {
  const [steps, size] = [stepsOf(rows), sizeOf(rows)]
  const lines = rows.map(row => cellsOf(row, columns))
  const countOf = (cells: Token[][]): number => cells.filter(cell => cell.length > 0).length
  const wrapped = Math.min(1.75 * size, 0.85 * quantile(steps, 0.8))
  return runsOf(lines, (cells, previous, index) =>
    steps[index - 1]! > wrapped || (countOf(cells) === columns.length && countOf(previous) === columns.length && steps[index - 1]! > 1.5 * size),
  ).map(run => columns.map((_, column) => run.flatMap(cells => cells[column]!)))
}

/** Terminal output has columns too, but it is closely spaced and keeps to the character grid. */
function isTerminalOutput(rows: Row[], surroundings: Row[]): boolean {
  const pitch = (isMonospace(rows) ?? isMonospace(surroundings)) && pitchOf(surroundings)
  if (!pitch) return false
  const offsets = rows.flatMap(row => phrasesOf(row, 1.2).slice(1).map(phrase => cellStart(phrase.tokens[0]!, pitch) - cellStart(row.tokens[0]!, pitch)))
  const { phase, agreement } = phaseOf(offsets, pitch)
  const onGrid = !(agreement < 0.5) && Math.abs(phase) < 0.25 * pitch
  return median(stepsOf(rows)) < (onGrid ? 2 : 1.45) * sizeOf(rows)
}

function isTable(rows: Row[], records: Token[][][]): boolean {
  const [heading, ...body] = records.map(cells => cells.map(joinTokens))
  const width = heading!.length
  const filled = shareOf(records.flat(), cell => cell.length > 0)
  if (width < 2 || body.length < (width > 2 && filled === 1 ? 1 : 2) || filled < 0.55) return false
  if (shareOf(heading!.slice(1), Boolean) < 0.7 || shareOf(records, cells => /[:：]$/.test(joinTokens(cells[0]!))) > 0.3) return false
  const size = sizeOf(rows)
  const firstLines = records.map(cells => cells.map(cell => cell.filter(token => token.middle - cell[0]!.middle < 0.5 * size)))
  // A heading need not line up with its cells. In a terminal, though, two rows line up by chance too easily.
  const judged = body.length > (isMonospace(rows) === false ? 1 : 2) ? firstLines.slice(1) : firstLines
  if (shareOf(heading!, (_, column) => {
    const cells = judged.map(line => line[column]!).filter(cell => cell.length > 0)
    return cells.length === 0 || isAligned(cells, size)
  }) < 0.75) return false
  const headsNumbers = heading!.every(text => text && !/\d/.test(text)) && body.length > 2 && body.every(cells => /^\W?[\d.,]+ ?\S{0,3}$/.test(cells[1]!))
  return width > 2 || headsNumbers || HEADING.test(heading![1]!)
}

function render(records: Token[][][]): string {
  const [heading, ...body] = records.map(cells => cells.map(cell => joinTokens(cell).replaceAll('|', '\\|')))
  return [heading!, heading!.map(() => '---'), ...body].map(cells => `| ${cells.join(' | ')} |`).join('\n')
}

/** How many rows from `first` on fit one set of columns, without captions and buttons that follow. */
function reachFrom(first: number, rows: readonly Row[], phrases: Row[][]): number {
  let columns: Span[] = []
  let [end, widestStep] = [first, 0]
  for (let index = first; index < rows.length; index++) {
    const row = rows[index]!
    const step = index === first ? 0 : row.middle - rows[index - 1]!.middle
    const isSparse = 2 * phrases[index]!.length <= columns.length
    if (step > 5 * row.size || (index > first + 2 && step > Math.max((isSparse ? 1.2 : 1.7) * widestStep, 2 * row.size))) break
    const widened = extend(columns, phrases[index]!)
    const added = (widened?.length ?? 0) - columns.length
    if (!widened || (index > first + 2 && added >= (isSparse ? 1 : phrases[index]!.length))) break
    columns = widened
    widestStep = Math.max(widestStep, step)
    if (phrases[index]!.length > 1 || (end === index && step < Math.min(1.75 * row.size, 0.85 * widestStep))) end = index + 1
  }
  return end
}

export function findTables(rows: readonly Row[]): Table[] {
  const phrases = rows.map(row => phrasesOf(row, isMonospace([row]) ? 1.15 : 0.66))
  const tables: Table[] = []
  for (let first = 0, failures = 0; first < rows.length - 1; first++) {
    if (phrases[first]!.length < 2) continue
    const end = reachFrom(first, rows, phrases)
    const members = rows.slice(first, end)
    if (members.length < 2) continue
    const columns = joinHeadings(phrases.slice(first, end).reduce<Span[]>((sofar, cells) => extend(sofar, cells)!, []), members)
    const steps = stepsOf(members)
    const records = recordsOf(members, columns)
    // A toolbar above a table may happen to fit its columns.
    const standsApart = steps.length > 2 && steps[0]! > 1.45 * quantile(steps.slice(1), 0.9)
    if (!standsApart && isTable(members, records) && !isTerminalOutput(members, rows.slice(Math.max(0, first - 3), end + 3))) {
      tables.push({ first, end, text: render(records) })
      first = end - 1
      failures = 0
    } else if (++failures === 3) {
      // Only the first rows can be to blame. Trying every later one would take quadratic time on a long listing.
      first = Math.max(first, end - 2)
      failures = 0
    }
  }
  return tables
}
