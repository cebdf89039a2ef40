import { availableParallelism, cpus } from 'node:os'
import { sum } from '../src/numbers.ts'
import type { Sample } from './corpus.ts'
import type { Output } from './readers.ts'
import { type Score, score } from './score.ts'

export interface Result {
  reader: string
  /** By category, then `overall`. */
  scores: Record<string, Partial<Score>>
  medianMs: number
  totalMs: number
}

export const MACHINE: string = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`

const METRICS: { key: keyof Score; title: string; best: (...values: number[]) => number }[] = [
  { key: 'tokenError', title: 'Token error', best: Math.min },
  { key: 'characterError', title: 'Character error', best: Math.min },
  { key: 'exactLines', title: 'Exact lines', best: Math.max },
  { key: 'cells', title: 'Table cells', best: Math.max },
]

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2
}

function combine(scores: Partial<Score>[], how: 'mean' | 'best'): Partial<Score> {
  const combined: Partial<Score> = {}
  for (const { key, best } of METRICS) {
    const values = scores.flatMap(each => each[key] ?? [])
    if (values.length > 0) combined[key] = how === 'mean' ? sum(values) / values.length : best(...values)
  }
  return combined
}

/** `outputs[i]` is what the reader made of `samples[i]`. */
export function summarise(reader: string, samples: Sample[], outputs: Output[]): Result {
  const scores: Result['scores'] = {}
  for (const category of new Set(samples.map(sample => sample.category))) {
    const scoreForm = (form: number): Score[] =>
      samples.flatMap((sample, i) => (sample.category === category ? score(sample, outputs[i]!.texts[form]!) : []))
    scores[category] = combine(
      outputs[0]!.texts.map((_, form) => combine(scoreForm(form), 'mean')),
      'best',
    )
  }
  scores.overall = combine(Object.values(scores), 'mean')
  const times = outputs.map(({ ms }) => ms)
  return { reader, scores, medianMs: median(times), totalMs: sum(times) }
}

export function markdownTable(rows: string[][]): string {
  const widths = rows[0]!.map((_, column) => Math.max(3, ...rows.map(row => row[column]!.length)))
  const draw = (row: string[]): string =>
    `| ${row.map((cell, i) => (i ? cell.padStart(widths[i]!) : cell.padEnd(widths[i]!))).join(' | ')} |`
  return [rows[0]!, widths.map((width, i) => '-'.repeat(width - 1) + (i ? ':' : '-')), ...rows.slice(1)].map(draw).join('\n')
}

/** One table a measure. The last column is ours, which comes first in `results`, over the best peer's. */
export function formatReport(results: Result[]): string {
  const compare = results.length > 1 && results[0]!.reader === 'readshot'
  const header = (title: string): string[] => [
    title,
    ...results.map(({ reader }) => reader),
    ...(compare ? ['over best peer'] : []),
  ]
  function row(name: string, values: number[], best: (...values: number[]) => number, show: (value: number) => string): string[] {
    const ratio = values[0]! / best(...values.slice(1))
    return [name, ...values.map(show), ...(compare ? [Number.isFinite(ratio) ? ratio.toFixed(2) : '-'] : [])]
  }

  const tables = METRICS.map(({ key, title, best }) => [
    header(title),
    ...Object.keys(results[0]!.scores)
      .filter(category => results[0]!.scores[category]![key] !== undefined)
      .map(category =>
        row(
          category,
          results.map(({ scores }) => scores[category]![key]!),
          best,
          value => `${(value * 100).toFixed(2)}%`,
        ),
      ),
  ])
  const milliseconds = (value: number): string => `${Math.round(value)} ms`
  tables.push([
    header('Warm time'),
    row(
      'median image',
      results.map(({ medianMs }) => medianMs),
      Math.min,
      milliseconds,
    ),
    row(
      'whole set',
      results.map(({ totalMs }) => totalMs),
      Math.min,
      milliseconds,
    ),
  ])
  return tables
    .filter(rows => rows.length > 1)
    .map(markdownTable)
    .join('\n\n')
}
