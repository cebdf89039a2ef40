import { cut, type Transcript } from '../block.ts'
import type { Chain } from '../engines/chain.ts'
import type { ReadOptions } from '../engines/options.ts'
import { drawOverlay } from '../image/overlay.ts'
import { clip, crop, rotate } from '../image/transform.ts'
import { type Block, layOut } from '../layout/index.ts'
import type { Box, Line } from '../page.ts'
import { load } from '../sources/load.ts'
import type { Source } from '../sources/source.ts'

export interface ReadJob {
  source: Source
  options: ReadOptions
  /** By `Date.now()`. */
  deadline: number
  maxChars: number
  overlay?: boolean
}

/** Boxes are in whole pixels of the whole image, or of the upright copy if it had to be turned. */
export interface Page extends Transcript {
  engine: string
  confidence: number | null
  lines: Omit<Line, 'words'>[]
  blocks: Block[]
  /** A PNG. */
  overlay?: Uint8Array
}

const twoPlaces = (value: number | undefined): number | undefined => value && Math.round(value * 100) / 100

export async function read(chain: Chain, { source, options, deadline, maxChars, overlay }: ReadJob): Promise<Page> {
  const whole = await load(source)
  const raster = source.region ? crop(whole, source.region) : whole
  const found = await chain.read(raster, options, { timeoutMs: Math.max(1, Math.floor(deadline - Date.now())) })
  const layout = layOut(found.lines, { singleBlock: options.psm === 6 || options.psm === 7 })

  const origin = source.region && found.turn === 0 ? clip(whole, source.region) : { x: 0, y: 0 }
  const place = ({ x, y, width, height }: Box): Box => ({
    x: Math.round(origin.x + x),
    y: Math.round(origin.y + y),
    width: Math.round(width),
    height: Math.round(height),
  })
  return {
    ...cut({ text: layout.text, notes: [...found.notes, ...layout.notes] }, maxChars),
    engine: found.engine,
    confidence: twoPlaces(found.confidence) ?? null,
    lines: found.lines.map(({ text, box, confidence }) => ({ text, box: place(box), confidence: twoPlaces(confidence) })),
    blocks: layout.blocks.map(({ kind, text, box }) => ({ kind, text, box: place(box) })),
    overlay: overlay ? await drawOverlay(await rotate(raster, found.turn), layout.blocks) : undefined,
  }
}
