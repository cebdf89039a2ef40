import { BOX_CHARACTER, drawBoxCharacter } from './box-drawing.ts'
import { drawAnnotation, drawFoldMargin } from './controls.ts'
import { WITH_LIGATURES } from './fonts.ts'
import { drawIcon, drawIconGlyph, highlight, type Panel, underline } from './ornaments.ts'
import { pickPen } from './pens.ts'
import type { Style } from './sheet.ts'
import { ICON } from './terminal-output.ts'
import { anyColour, type Colour, inkOn, mix } from './theme.ts'

const POWERLINE_ARROW = '\ue0b0'
const TOKEN = /\s+|(?:\/\/|# |-- ).*|"[^"]*"|'[^']*'|[\p{L}\p{N}_]+|[^\s\p{L}\p{N}_"']+|./gu

/** An editor or a terminal. */
export function drawCode(panel: Panel, isTerminal: boolean): void {
  const { sheet, random, phrases, box, theme, locale } = panel
  // In real code, any one ligature in any one font is too rare to be learnt.
  const isDrill = !isTerminal && !panel.heldOut && random.chance(0.15)
  const kind = !isDrill && random.chance(0.04) ? 'proportional' : 'mono'
  const pen = pickPen(panel, kind, panel.size, locale, isDrill ? WITH_LIGATURES : undefined)
  const { pixels } = pen
  const cell = pen.pitch ?? pixels * 0.3
  const leading = Math.round(pixels * (isTerminal ? random.between(1.05, 1.5) : random.between(1.15, 1.75)))
  const count = Math.floor(box.height / leading)
  const lines = isTerminal ? phrases.terminal(count) : isDrill ? phrases.operators(count) : phrases.code(count)
  const right = box.x + box.width
  const firstNumber = !isTerminal && random.chance(0.55) ? Math.floor(random.scaled(1, 1200)) : 0
  const gutterRight = box.x + random.between(1, pixels) + (firstNumber ? String(firstNumber + count).length * (pen.pitch ?? pixels * 0.6) : 0)
  const gutterGap = firstNumber ? random.scaled(0.3, 3.5) * pixels : 0
  const [guides, dots, italics, coloured, diff] = [0.4, 0.22, 0.35, 0.8, 0.06].map(share => random.chance(share))
  const faint = mix(theme.paper, theme.ink, random.between(0.05, 0.32))
  const [dotHeight, dotSide] = [random.pick([0.38, 0.38, 0.3, 0.1]) * pixels, random.between(0.07, 0.16) * pixels]
  const [markShare, hueShare] = [random.pick([0.01, 0.02, 0.12]), random.pick([0.06, 0.2])]
  const iconShare = isTerminal && random.chance(0.1) ? 0.2 : 0.01
  const thickness = Math.ceil(pixels / 22)
  const foldWidth = !isTerminal && random.chance(0.25) ? pixels * random.between(0.65, 0.9) : 0
  const [foldGap, foldColour] = [pixels * random.scaled(0.03, 0.5), random.pick([theme.dim, theme.rule])]
  const [guideDash, guideInset] = [random.pick([leading, leading, thickness, 2 * thickness, 4 * thickness]), random.pick([0, 0, 0.45])]
  const guideColour = guideDash < leading && random.chance(0.6) ? theme.dim : faint
  const boxThickness = Math.max(1, Math.round(pixels * random.between(0.04, 0.11)))
  const special = new RegExp(random.chance(0.75) ? `(${ICON}|${BOX_CHARACTER.source})` : `(${ICON})`)
  function write(text: string, start: number, baseline: number, style: Style): number {
    return text.split(special).reduce((x, part, index) => {
      if (index % 2 === 0) return sheet.write(pen, part, x, baseline, style, right)
      const box = { x, y: Math.round(baseline - 0.34 * pixels - leading / 2), width: pen.pitch ?? 0.6 * pixels, height: leading }
      if (x + box.width > right) return Infinity
      if (part === ICON) drawIconGlyph(panel, x, baseline, pixels, style.colour)
      else drawBoxCharacter(sheet, part, box, boxThickness, style.colour)
      return x + box.width
    }, start)
  }
  if (firstNumber && random.chance(0.45)) {
    const [dash, colour] = [random.pick([box.height, box.height, thickness, 2 * thickness]), random.pick([theme.rule, theme.dim])]
    for (let y = 0; y < box.height; y += 2 * dash) sheet.fill({ x: gutterRight + gutterGap / 2, y: box.y + y, width: thickness, height: dash }, colour)
  }

  for (const [index, source] of lines.slice(0, count).entries()) {
    const top = box.y + index * leading
    const baseline = Math.round(top + leading / 2 + 0.34 * pixels)
    const band = (x: number, width: number) => ({ x, y: top, width, height: leading })
    let line = diff ? random.pick('+-  ') + source : source
    if (locale !== 'en' && random.chance(0.45)) line = `${line.slice(0, random.pick([0, 4, 24]))}${random.pick([' // ', ' # ', '', ' "'])}${phrases.sentence(locale)}`
    if (random.chance(0.06)) sheet.fill(band(box.x, box.width), mix(theme.paper, anyColour(random), 0.2))
    if (random.chance(0.01)) drawAnnotation(panel, gutterRight + gutterGap, right - pixels, baseline, pixels)
    sheet.newRow()
    if (firstNumber) {
      const number = String(firstNumber + index)
      sheet.write(pen, number, gutterRight - sheet.measure(pen, number), baseline, { colour: theme.dim }, right)
      sheet.space()
      if (gutterGap > 1.4 * pixels && random.chance(0.2)) drawIcon(panel, gutterRight + 0.3 * pixels, baseline, pixels * 0.75)
    }
    let x = gutterRight + gutterGap
    if (foldWidth > 0) {
      drawFoldMargin(panel, band(x, foldWidth), foldColour)
      x += foldWidth + foldGap
    }
    const depth = guides && !isTerminal ? (line.trim() ? line.search(/\S/) : random.pick([0, 4, 8])) : 0
    for (let column = 0; column < depth; column += 4) {
      const guide = band(x + (column + guideInset) * cell, thickness)
      for (let y = 0; y < leading; y += 2 * guideDash) sheet.fill({ ...guide, y: top + y, height: Math.min(guideDash, leading - y) }, guideColour)
      if (random.chance(0.2)) sheet.decoys.push({ ...guide, x: guide.x - cell / 2, y: baseline - 0.84 * pixels, width: cell, height: pixels })
    }
    const segments = line.split(POWERLINE_ARROW)
    line = segments.pop()!
    const papers = segments.map(() => anyColour(random))
    for (const [place, segment] of segments.entries()) {
      const width = sheet.measure(pen, segment)
      if (x + width + cell > right) break
      sheet.fill(band(x, width + 1), papers[place]!)
      sheet.fill(band(x + width, cell + 1), papers[place + 1] ?? theme.paper)
      x = write(segment, x, baseline, { colour: inkOn(random, papers[place]!) })
      x = sheet.write(pen, POWERLINE_ARROW, x, baseline, { colour: papers[place]! }, right)
    }
    let style: Style = { colour: theme.ink }
    // A warning's squiggle also runs under the indent, and under lines that are blank.
    if (random.chance(0.045)) underline(panel, x, Math.min(right, x + sheet.measure(pen, line.padEnd(12))), baseline, pixels, theme.dim, random.chance(0.6))
    let marked: Colour | undefined
    const tokens = line.match(TOKEN) ?? []
    for (let place = 0, markEnd = 0; place < tokens.length; place++) {
      const token = tokens[place]!
      if (x >= right) break
      const isSpace = token.trim() === ''
      if (isSpace && dots && !isTerminal) {
        for (let dot = 0; dot < token.length && x + dot * cell < right; dot++) {
          sheet.fill({ x: x + (dot + 0.42) * cell, y: baseline - dotHeight, width: dotSide, height: dotSide }, faint, 9)
        }
      }
      if (isSpace && token.length === 1 && x + 4 * cell < right && random.chance(iconShare)) {
        x = drawIcon(panel, x + cell, baseline, pixels * random.between(0.65, 0.9)) + random.pick([0, cell])
      }
      if (coloured && !isSpace && random.chance(isTerminal ? hueShare : 0.8)) {
        const colour = random.chance(0.45) ? random.pick([theme.ink, theme.ink, theme.ink, theme.dim]) : random.pick(theme.accents)
        style = { colour, bold: random.chance(0.1), italic: italics && /^[\w/#]/.test(token) && random.chance(0.45) }
      }
      const width = Math.min(right - x, sheet.measure(pen, token, style))
      if (place >= markEnd && !isSpace && random.chance(markShare / 2)) {
        markEnd = place + random.pick([1, 1, 3, 5])
        marked = highlight(panel, band(x, Math.min(right - x, sheet.measure(pen, tokens.slice(place, markEnd).join('')))), style.colour)
      }
      const colour = place < markEnd ? marked! : style.colour
      if (token.length > 2 && !isSpace && random.chance(markShare)) underline(panel, x, x + width, baseline, pixels, random.pick([colour, theme.dim]))
      if (token.length > 2 && !isSpace && !isTerminal && random.chance(0.01)) underline(panel, x, x + width, baseline, pixels, theme.dim, true)
      if (random.chance(0.016)) sheet.fill(band(x - 1 + cell * random.integer(0, Math.min(6, token.length - 1)), random.pick([1, 2])), theme.ink)
      x = write(token, x, baseline, { ...style, colour })
    }
    if (x + 2 * cell < right && random.chance(0.06)) {
      const cursor = band(x + random.pick([0, cell]), random.pick([cell, cell, 2]))
      if (random.chance(0.8)) sheet.fill(cursor, random.pick([theme.ink, theme.dim]))
      else sheet.outline(cursor, theme.ink)
      sheet.decoys.push(cursor)
    }
  }
}
