import type { Block } from '../layout/index.ts'
import type { Raster } from '../page.ts'
import { open } from './transform.ts'

const COLOURS: Record<Block['kind'], string> = { text: '#0969da', code: '#1a7f37', table: '#cf222e' }

/** A PNG of the image with each block outlined, and labelled with its place in the reading order and its kind. */
export function drawOverlay(raster: Raster, blocks: readonly Block[]): Promise<Buffer> {
  const size = Math.max(12, Math.round(raster.width / 110))
  const shapes = blocks.map(({ kind, box: { x, y, width, height } }, index) => {
    const label = `${index + 1} ${kind}`
    const labelTop = Math.max(0, y - size * 1.25)
    return `<g fill="${COLOURS[kind]}">
      <rect x="${x}" y="${y}" width="${width}" height="${height}" fill-opacity="0.1" stroke="${COLOURS[kind]}" stroke-width="${size / 8}"/>
      <rect x="${x}" y="${labelTop}" width="${(label.length * 0.62 + 0.5) * size}" height="${size * 1.25}"/>
      <text x="${x + size / 4}" y="${labelTop + size}" fill="#fff">${label}</text>
    </g>`
  })
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${raster.width}" height="${raster.height}"
    font-family="monospace" font-size="${size}">${shapes.join('')}</svg>`
  return open(raster).composite([{ input: Buffer.from(svg), limitInputPixels: false }]).png().toBuffer()
}
