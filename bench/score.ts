// The measures that bench/corpus/README.md defines.

export interface Score {
  tokenError: number
  characterError: number
  exactLines?: number
  cells?: number
}

const CJK = '\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\u3001-\\u303f\\u30fc'
const SPACED_CJK = new RegExp(` ?([${CJK}]) ?`, 'gu')
const TOKEN = new RegExp(`[${CJK}]|[^\\s${CJK}]+`, 'gu')
const LINE_NUMBER = /^\s*\d+(?=\s|$)/
const FENCE = /^\s*(`{3,}|~{3,})[\w+#.-]*\s*$/

const isTableRule = (line: string): boolean => line.includes('|') && /^\s*\|?(\s*:?-+:?\s*\|)+(\s*:?-+:?)?\s*$/.test(line)
const toLines = (text: string): string[] => text.replace(/^\ufeff/, '').split(/\r\n|\r|\n/).filter(line => !FENCE.test(line))

/** `gutter` forgives line numbers, so it is for a reader's output and never for the truth. */
function normalise(text: string, gutter = false): string {
  return toLines(text.normalize('NFKC'))
    .filter(line => !isTableRule(line))
    .map(line => line.replace(/\\?\|/g, ' '))
    .map(line => (gutter ? line.replace(LINE_NUMBER, '') : line))
    .join(' ')
    .replace(/\s+/g, ' ')
    .replace(SPACED_CJK, '$1')
    .trim()
}

export function tokens(text: string, gutter = false): string[] {
  return normalise(text, gutter).match(TOKEN) ?? []
}

export function editDistance(left: string, right: string): number {
  const codePoints = (text: string): Uint32Array => Uint32Array.from([...text], character => character.codePointAt(0)!)
  const [a, b] = [codePoints(left), codePoints(right)]
  const row = Uint32Array.from({ length: b.length + 1 }, (_, j) => j)
  for (let i = 0; i < a.length; i++) {
    let diagonal = row[0]!++
    for (let j = 0; j < b.length; j++) {
      const above = row[j + 1]!
      row[j + 1] = Math.min(above + 1, row[j]! + 1, diagonal + (a[i] === b[j] ? 0 : 1))
      diagonal = above
    }
  }
  return row[b.length]!
}

/** The size of the intersection of two multisets. */
function countShared(wanted: string[], found: string[]): number {
  const unused = new Map<string, number>()
  for (const item of found) unused.set(item, (unused.get(item) ?? 0) + 1)
  let shared = 0
  for (const item of wanted) {
    const count = unused.get(item)
    if (!count) continue
    unused.set(item, count - 1)
    shared++
  }
  return shared
}

export function tokenError(truth: string, output: string, gutter = false): number {
  const [wanted, found] = [tokens(truth), tokens(output, gutter)]
  const total = wanted.length + found.length
  return total && 1 - (2 * countShared(wanted, found)) / total
}

export function characterError(truth: string, output: string, gutter = false): number {
  const [wanted, found] = [normalise(truth), normalise(output, gutter)]
  return Math.min(1, editDistance(wanted, found) / Math.max(1, [...wanted].length))
}

function dedent(lines: string[]): string[] {
  const kept = lines.map(line => line.replaceAll('\t', '    ').trimEnd()).filter(Boolean)
  const common = Math.min(...kept.map(line => line.search(/\S/)))
  return kept.map(line => line.slice(common).replace(/(\S) {2,}/g, '$1 '))
}

export function exactLines(truth: string, output: string, gutter = false): number {
  const [wanted, found] = [dedent(toLines(truth)), toLines(output)]
  if (wanted.length === 0) return 1
  // A line number that was kept may be a plain prefix or sit in a padded column, so take the better reading.
  const withNumbersAs = (replace: (number: string) => string): string[] => found.map(line => line.replace(LINE_NUMBER, replace))
  const readings = gutter ? [withNumbersAs(() => ''), withNumbersAs(number => ' '.repeat(number.length))] : [found]
  return Math.max(...readings.map(lines => countShared(wanted, dedent(lines)))) / wanted.length
}

function parseTables(text: string): string[][][] {
  const blocks: string[][] = [[]]
  for (const line of toLines(text)) {
    if (line.includes('|')) blocks.at(-1)!.push(line)
    else blocks.push([])
  }
  const parseRow = (line: string): string[] =>
    line.trim().replace(/^\||(?<!\\)\|$/g, '').split(/(?<!\\)\|/).map(cell => normalise(cell))
  return blocks.filter(block => block.some(isTableRule)).map(block => block.filter(line => !isTableRule(line)).map(parseRow))
}

/** Columns must match, while the whole table may sit some rows up or down. */
export function cells(truth: string, output: string): number | undefined {
  const candidates = parseTables(output)
  let [total, right] = [0, 0]
  for (const table of parseTables(truth)) {
    const wanted = table.flatMap((texts, row) => texts.flatMap((text, column) => (text ? [{ row, column, text }] : [])))
    let best = 0
    for (const found of candidates) {
      for (let shift = 1 - table.length; shift < found.length; shift++) {
        best = Math.max(best, wanted.filter(({ row, column, text }) => found[row + shift]?.[column] === text).length)
      }
    }
    total += wanted.length
    right += best
  }
  return total ? right / total : undefined
}

export function score({ category, gutter, truth }: { category: string; gutter: boolean; truth: string }, output: string): Score {
  return {
    tokenError: tokenError(truth, output, gutter),
    characterError: characterError(truth, output, gutter),
    exactLines: category === 'code' || category === 'terminal' ? exactLines(truth, output, gutter) : undefined,
    cells: category === 'table' ? cells(truth, output) : undefined,
  }
}
