import { decode } from '../image/decode.ts'
import { clip, crop } from '../image/transform.ts'
import type { Raster } from '../page.ts'
import type { Source, WindowInfo } from './source.ts'

export interface Loaded {
  raster: Raster
  notes?: string[]
  window?: WindowInfo & { hash: string }
}

/** The pixels of a source's region, where that region starts, and the size of the whole. */
export interface View extends Loaded {
  origin: { x: number; y: number }
  size: { width: number; height: number }
}

async function loadWhole(source: Source): Promise<Loaded> {
  switch (source.kind) {
    case 'image':
      return { raster: await decode(source.data) }
    case 'pdf':
      return { raster: (await import('./pdf.ts')).renderPage(source.page) }
    case 'clipboard':
      return { raster: await decode(await (await import('./clipboard.ts')).clipboardImage()) }
    case 'screen':
      return (await import('./screen.ts')).captureScreen(source.display)
    case 'window':
      return (await import('./screen.ts')).captureWindow(source.window)
  }
}

export async function load(source: Source): Promise<View> {
  const loaded = await loadWhole(source)
  const { raster } = loaded
  const size = { width: raster.width, height: raster.height }
  if (!source.region) return { ...loaded, origin: { x: 0, y: 0 }, size }
  return { ...loaded, raster: crop(raster, source.region), origin: clip(raster, source.region), size }
}
