import type { Line } from '../src/page.ts'

const middle = ({ box }: Line): number => box.y + box.height / 2
const cellCount = (text: string): number => text.replace(/[\u2e80-\uffef]/g, '..').length

/** Turn a peer's loose boxes into text as a careful user would: rows from the top, indented by the typical character width. */
export function assemble(pieces: Line[]): string {
  const rows: Line[][] = []
  for (const piece of pieces.filter(({ text }) => text.trim()).sort((a, b) => middle(a) - middle(b))) {
    const first = rows.at(-1)?.[0]
    if (first && middle(piece) - middle(first) < Math.min(first.box.height, piece.box.height) / 2) rows.at(-1)!.push(piece)
    else rows.push([piece])
  }
  // Boxes have a margin, which inflates the pitch of short ones.
  const longest = rows.flat().sort((a, b) => b.text.length - a.text.length).slice(0, 5)
  const pitches = longest.map(({ text, box }) => box.width / cellCount(text)).sort((a, b) => a - b)
  const pitch = pitches[pitches.length >> 1]!
  const left = Math.min(...pieces.map(({ box }) => box.x))
  return rows
    .map(row => row.sort((a, b) => a.box.x - b.box.x))
    .map(row => row.reduce((line, { text, box }) => (line && `${line} `).padEnd(Math.round((box.x - left) / pitch)) + text.trim(), ''))
    .join('\n')
}
