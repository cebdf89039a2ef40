import { cut, type Transcript } from '../block.ts'
import type { Chain, Reading } from '../engines/chain.ts'
import type { ReadOptions } from '../engines/options.ts'
import { drawOverlay } from '../image/overlay.ts'
import { rotate } from '../image/transform.ts'
import { type Block, type Layout, layOut } from '../layout/index.ts'
import { type Box, enclose, type Line } from '../page.ts'
import type { SendInterim } from '../reader/child.ts'
import { load, type View } from '../sources/load.ts'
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
export interface Page extends Transcript, Pick<View, 'size' | 'window'> {
  /** An engine's name, or `pdf` for a page's own text. */
  engine: string
  confidence: number | null
  lines: Omit<Line, 'words'>[]
  blocks: Block[]
  /** A PNG. */
  overlay?: Uint8Array
}

const twoPlaces = (value: number | undefined): number | undefined => value && Math.round(value * 100) / 100

function placed(lines: readonly Line[], layout: Layout, origin: View['origin'] = { x: 0, y: 0 }): Pick<Page, 'lines' | 'blocks'> {
  const place = ({ x, y, width, height }: Box): Box => ({
    x: Math.round(origin.x + x),
    y: Math.round(origin.y + y),
    width: Math.round(width),
    height: Math.round(height),
  })
  return {
    lines: lines.map(({ text, box, confidence }) => ({ text, box: place(box), confidence: twoPlaces(confidence) })),
    blocks: layout.blocks.map(({ kind, text, box }) => ({ kind, text, box: place(box) })),
  }
}

const arrange = (lines: Line[], { psm }: ReadOptions): Layout => layOut(lines, { singleBlock: psm === 6 || psm === 7 })

function asGiven(lines: Line[]): Layout {
  const text = lines.map(line => line.text).join('\n')
  return { text, notes: [], blocks: [{ kind: 'text', text, box: enclose(lines.map(({ box }) => box)) }] }
}

async function readOwnText({ source, options, maxChars, overlay }: ReadJob): Promise<Page | undefined> {
  if (source.kind !== 'pdf') return undefined
  const { ownText, renderPage } = await import('../sources/pdf.ts')
  const own = ownText(source.page, source.region)
  if (!own) return undefined
  const layout = own.leftToRight ? arrange(own.lines, options) : asGiven(own.lines)
  return {
    ...cut(layout, maxChars),
    ...placed(own.lines, layout),
    engine: 'pdf',
    confidence: 1,
    size: own.size,
    overlay: overlay ? await drawOverlay(renderPage(source.page), layout.blocks) : undefined,
  }
}

async function readPixels(chain: Chain, job: ReadJob, sendInterim: SendInterim): Promise<Page> {
  const { source, options, deadline, maxChars, overlay } = job
  await chain.wake(options)
  const { raster, origin, size, window, notes = [] } = await load(source)
  async function toPage(found: Reading): Promise<Page> {
    const layout = arrange(found.lines, options)
    return {
      ...cut({ text: layout.text, notes: [...notes, ...found.notes, ...layout.notes] }, maxChars),
      ...placed(found.lines, layout, found.turn === 0 ? origin : undefined),
      engine: found.engine,
      confidence: twoPlaces(found.confidence) ?? null,
      size,
      window,
      overlay: overlay ? await drawOverlay(await rotate(raster, found.turn), layout.blocks) : undefined,
    }
  }
  const timeoutMs = Math.max(1, Math.floor(deadline - Date.now()))
  return toPage(await chain.read(raster, options, { timeoutMs, onInterim: async found => sendInterim(await toPage(found)) }))
}

export async function read(chain: Chain, job: ReadJob, sendInterim: SendInterim): Promise<Page> {
  return (await readOwnText(job)) ?? readPixels(chain, job, sendInterim)
}
