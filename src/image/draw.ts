import type { Drawing, Shape } from '../drawing.ts'
import { MAX_IMAGE_PIXELS } from './limits.ts'
import { sharp } from './sharp.ts'

/** Also drops the characters that XML does not allow. */
function escapeXml(text: string): string {
  return text.toWellFormed().replace(/[\p{Cc}\ufffe\uffff]/gu, '').replace(/[&<>]/g, char => `&#${char.charCodeAt(0)};`)
}

function toElement(shape: Shape): string {
  const { x, y, color, size } = shape
  const paint = `fill="${shape.fill}" stroke="${color}" stroke-width="${shape.strokeWidth}"`
  switch (shape.type) {
    case 'line':
      return `<line x1="${x}" y1="${y}" x2="${shape.x2}" y2="${shape.y2}" ${paint}/>`
    case 'rect':
      return `<rect x="${x}" y="${y}" width="${shape.width}" height="${shape.height}" ${paint}/>`
    case 'circle':
      return `<circle cx="${x}" cy="${y}" r="${shape.radius}" ${paint}/>`
    case 'ellipse':
      return `<ellipse cx="${x}" cy="${y}" rx="${shape.width / 2}" ry="${shape.height / 2}" ${paint}/>`
    case 'text': {
      const style = `font-size="${size}" font-family="${shape.font}" fill="${shape.fill === 'none' ? color : shape.fill}" xml:space="preserve"`
      const lines = shape.text.replaceAll('\t', '    ').split('\n')
      return lines.map((line, row) => `<text x="${x}" y="${y + size * (1 + row * 1.3)}" ${style}>${escapeXml(line)}</text>`).join('')
    }
  }
}

/** The SVG is given as bytes, with no base address, so librsvg would load no file or URL even if one got in. */
export async function draw(drawing: Drawing): Promise<{ png: Uint8Array; width: number; height: number }> {
  const pipeline = 'mermaid' in drawing
    // Twice the size, since the diagram's labels are small.
    ? sharp(Buffer.from((await import('./mermaid.ts')).mermaidToSvg(drawing.mermaid)), { density: 144, limitInputPixels: MAX_IMAGE_PIXELS })
      .flatten({ background: 'white' })
    : sharp(Buffer.from(
      `<svg xmlns="http://www.w3.org/2000/svg" width="${drawing.width}" height="${drawing.height}">` +
      `<rect width="100%" height="100%" fill="${drawing.background}"/>${drawing.shapes.map(toElement).join('')}</svg>`,
    ))
  const { data, info } = await pipeline.png().toBuffer({ resolveWithObject: true })
  return { png: data, width: info.width, height: info.height }
}
