import { drawIcon, drawPhoto, highlight, type Panel, underline } from './ornaments.ts'
import { pickPen, resized } from './pens.ts'
import type { Style } from './sheet.ts'
import { css, inkOn } from './theme.ts'

/** Paragraphs, headings and lists, with links and inline code. */
export function drawProse(panel: Panel, onPhoto: boolean): void {
  const { sheet, random, phrases, box, theme, locale } = panel
  const body = pickPen(panel, locale === 'en' && random.chance(0.04) ? 'handwriting' : 'proportional', panel.size, locale)
  const code = resized(pickPen(panel, 'mono', body.pixels, 'en'), 0.9)
  if (onPhoto) {
    drawPhoto(panel, box)
    sheet.context.fillStyle = css(theme.paper)
    sheet.context.globalAlpha = random.between(0.45, 0.85)
    sheet.context.fillRect(box.x, box.y, box.width, box.height)
    sheet.context.globalAlpha = 1
  }
  const spacing = random.between(1.12, 1.9)
  const right = box.x + box.width
  for (let y = box.y; ;) {
    const isHeading = random.chance(0.15)
    const pen = isHeading ? resized(body, random.scaled(1.1, 2.2)) : body
    const colour = onPhoto ? inkOn(random, theme.paper) : random.pick([theme.ink, theme.ink, theme.ink, theme.dim, theme.accents[0]!])
    const plain: Style = { colour, bold: random.chance(isHeading ? 0.75 : 0.06), italic: random.chance(0.05) }
    const marker = random.chance(0.15) ? phrases.fill(random.pick(['• ', '{d}. ', '- ', '({d}) ', '{symbol} ', '{d}.{d} '])) : ''
    const text = marker + (isHeading ? phrases.label(locale) : random.several(1, 3, () => phrases.sentence(locale)).join(locale.startsWith('zh') ? '' : ' '))
    const pieces = text.slice(0, 240).match(/ |[\u2e80-\u9fff]{1,6}|[^ \u2e80-\u9fff]+/g) ?? []
    while (pieces.length > 0) {
      const baseline = Math.round(y + pen.pixels * (spacing / 2 + 0.34))
      y += pen.pixels * spacing
      if (y > box.y + box.height) return
      sheet.newRow()
      // A link's underline runs on through its spaces.
      const link = random.chance(0.14) ? { left: box.x + random.pick([0, random.between(0, box.width / 2)]), pieces: random.integer(3, 12), right: 0 } : undefined
      for (let x = box.x; pieces.length > 0 && x < right;) {
        const piece = pieces[0]!
        const isCode = /^[!-~]+$/.test(piece) && !isHeading && random.chance(piece.length < 3 ? 0.1 : 0.04)
        const chosen = isCode && Math.abs(code.pixels - pen.pixels) < 0.2 * pen.pixels ? code : pen
        const style: Style = random.chance(0.07) ? { colour: random.pick([colour, ...theme.accents]), bold: random.chance(0.5), italic: random.chance(0.2) } : { ...plain }
        const width = sheet.measure(chosen, piece, style)
        if (x + width > right && x > box.x) break
        pieces.shift()
        const padding = isCode ? pen.pixels * random.between(0, 0.45) : 0
        if (piece !== ' ' && random.chance(isCode ? 0.8 : 0.012)) {
          style.colour = highlight(panel, { x, y: baseline - pen.pixels, width: width + 2 * padding, height: pen.pixels * 1.32 }, style.colour)
        }
        if (piece !== ' ' && random.chance(0.015)) underline(panel, x, x + width, baseline, pen.pixels, style.colour)
        x = sheet.write(chosen, piece, x + padding, baseline, style, right) + padding
        if (link && piece !== ' ' && x < right && x > link.left && link.pieces-- > 0) link.right = x
        if (piece === ' ' && x + 2 * pen.pixels < right && random.chance(0.008)) x = drawIcon(panel, x, baseline, pen.pixels * 0.9) + pen.pixels * 0.3
      }
      if (link?.right) underline(panel, link.left, link.right, baseline, pen.pixels, colour)
    }
    y += pen.pixels * random.pick([0, 0.3, 0.8])
  }
}
