import { execFileSync } from 'node:child_process'
import type { SKRSContext2D } from '@napi-rs/canvas'

/** Pixel fonts stand in for SimSun at small sizes, old Windows dialogs and X terminals. */
export interface BitmapGlyph {
  advance: number
  left: number
  top: number
  /** One hexadecimal number a row. */
  rows: string[]
}

export function loadBitmapFont(pcfPath: string): Map<string, BitmapGlyph> {
  const bdf = execFileSync('pcf2bdf', [pcfPath], { encoding: 'latin1', maxBuffer: 2 ** 28 })
  const glyphs = bdf.matchAll(/ENCODING (\d+)\n.*\nDWIDTH (\d+).*\nBBX \d+ (\d+) (\S+) (\S+)\nBITMAP\n((?:[\dA-F]+\n)*)ENDCHAR/g)
  return new Map([...glyphs].map(([, code, advance, height, left, bottom, rows]) => [
    String.fromCodePoint(Number(code)),
    { advance: Number(advance), left: Number(left), top: -Number(bottom) - Number(height), rows: rows!.trim().split('\n') },
  ]))
}

export function drawBitmapGlyph(context: SKRSContext2D, { left, top, rows }: BitmapGlyph, x: number, baseline: number): void {
  context.beginPath()
  for (const [y, row] of rows.entries()) {
    for (const run of parseInt(row, 16).toString(2).padStart(row.length * 4, '0').matchAll(/1+/g)) {
      context.rect(Math.round(x) + left + run.index, Math.round(baseline) + top + y, run[0].length, 1)
    }
  }
  context.fill()
}
