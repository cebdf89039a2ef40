// Times layout against the read that feeds it, and as the number of boxes grows. Run with `npx tsx bench/layout.ts`.
import { readdirSync, readFileSync } from 'node:fs'
import { createScreenEngine } from '../src/engines/screen/index.ts'
import { decode } from '../src/image/decode.ts'
import { layOut } from '../src/layout/index.ts'
import { median } from '../src/numbers.ts'
import { packageFile } from '../src/package.ts'
import type { Box, Line } from '../src/page.ts'

function timeLayout(lines: Line[]): number {
  return median([1, 2, 3, 4, 5].map(() => {
    const start = performance.now()
    layOut(lines, { singleBlock: false })
    return performance.now() - start
  }))
}

/** Copies of a page, one under another, with about this many words in all. */
function stack(lines: Line[], height: number, words: number): Line[] {
  const copies = Math.ceil(words / lines.flatMap(line => line.words ?? []).length)
  return Array.from({ length: copies }, (_, copy) => {
    const lower = <Boxed extends { box: Box }>(item: Boxed): Boxed => ({ ...item, box: { ...item.box, y: item.box.y + copy * height } })
    return lines.map(line => ({ ...lower(line), words: line.words?.map(lower) }))
  }).flat()
}

const engine = createScreenEngine()
const folder = packageFile('bench', 'corpus', 'rendered')
const shares: number[] = []
for (const file of readdirSync(folder).filter(name => /\.(png|jpg)$/.test(name))) {
  const start = performance.now()
  const image = await decode(readFileSync(`${folder}/${file}`))
  const { lines } = await engine.read(image, { languages: [], psm: 3 }, new AbortController().signal)
  const readMs = performance.now() - start
  const layoutMs = timeLayout(lines)
  shares.push(layoutMs / (readMs + layoutMs))
  if (!/-02\./.test(file)) continue
  const [small, large] = [1000, 10_000].map(words => timeLayout(stack(lines, image.height, words))) as [number, number]
  process.stdout.write(`${file} stacked: 1,000 words ${small.toFixed(1)} ms, 10,000 words ${large.toFixed(1)} ms\n`)
}
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`
process.stdout.write(`layout's share of a read: median ${percent(median(shares))}, worst ${percent(Math.max(...shares))}\n`)
await engine.close()
