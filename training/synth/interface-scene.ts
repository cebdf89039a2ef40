import { drawAnnotation, drawChoice, drawTabSign } from './controls.ts'
import { drawIcon, drawPointer, drawWindowButtons, highlight, type Panel, underline } from './ornaments.ts'
import { pickPen, resized } from './pens.ts'
import type { Style } from './sheet.ts'
import { mix } from './theme.ts'

/** Menus, trees, forms, toolbars and buttons. */
export function drawControls(panel: Panel): void {
  const { sheet, random, phrases, box, theme, locale } = panel
  const body = pickPen(panel, 'proportional', panel.size, locale)
  const spacing = random.scaled(1.25, 2.8)
  const [iconShare, frameShare] = [random.pick([0, 0.2, 0.9]), spacing > 1.7 ? random.pick([0, 0.3, 0.7]) : 0]
  const isTree = random.chance(0.3)
  const [choiceShare, signShare, mnemonicShare] = [0.6, 0.4, 0.7].map(share => (random.chance(0.25) ? share : 0.02)) as [number, number, number]
  for (let y = box.y; ;) {
    const pen = random.chance(0.25) ? resized(body, random.scaled(body.pixels > 12 ? 0.8 : 1, 1.5)) : body
    const size = pen.pixels
    const [top, height] = [y, size * spacing]
    const baseline = Math.round(top + height / 2 + 0.34 * size)
    y += height
    if (y > box.y + box.height) return
    let ink = random.pick([theme.ink, theme.ink, theme.ink, theme.dim])
    const selected = random.chance(0.08)
    if (selected) ink = highlight(panel, { ...box, y: top, height }, ink)
    if (random.chance(0.12)) sheet.fill({ ...box, y: top, height: 1 }, theme.rule)
    sheet.newRow()
    const isTitle = top === box.y && box.width > 16 * size && random.chance(0.6)
    if (isTitle) drawWindowButtons(panel, box.x + box.width, top + height / 2, size)
    const right = box.x + box.width - (isTitle ? 10 * size : 0)
    for (let x = box.x + size * random.pick([0.3, 0.3, 1.5, 3]); x < right - 3 * size; x += size * random.scaled(0.8, 9)) {
      if (random.chance(0.05)) sheet.fill({ x: x - 0.35 * size, y: top, width: 1, height }, random.pick([theme.rule, theme.dim]))
      if (isTree && random.chance(0.6)) x = (random.chance(0.15) ? drawTabSign : drawPointer)(panel, x, baseline, size) + size * random.between(0.1, 0.8)
      if (random.chance(iconShare * 0.3)) x = drawIcon(panel, x, baseline, size * 0.85) + size * random.between(0.1, 0.6)
      if (random.chance(choiceShare)) x = drawChoice(panel, x, baseline, size) + size * random.scaled(0.1, 0.7)
      else if (random.chance(iconShare)) x = drawIcon(panel, x, baseline, size) + size * random.scaled(0.1, 0.8)
      const text = random.weighted<() => string>([[7, () => phrases.label(locale)], [2, () => phrases.value()], [1, () => phrases.sentence(locale)]])()
      const style: Style = { colour: !selected && random.chance(0.1) ? random.pick(theme.accents) : ink, bold: random.chance(0.15) }
      const width = Math.min(right - x, sheet.measure(pen, text, style))
      const padding = random.chance(frameShare) ? size * random.between(0.25, 1.2) : 0
      if (padding) {
        const frameHeight = Math.min(height - 2, size * random.between(1.35, 2.4))
        const frame = { x, y: top + (height - frameHeight) / 2, width: width + 2 * padding, height: frameHeight }
        if (random.chance(0.5)) style.colour = highlight(panel, frame, style.colour)
        else sheet.outline(frame, random.pick([theme.rule, theme.accents[0]!]), random.pick([0, 3, 6]), Math.ceil(size / 20))
        if (random.chance(0.05)) sheet.fill({ x: x + padding + width + 1, y: baseline - size, width: 1, height: 1.25 * size }, style.colour)
      } else if (random.chance(0.06)) underline(panel, x, x + width, baseline, size, style.colour)
      else if (random.chance(0.065)) {
        // A group's frame runs through the middle of its title's line.
        for (const start of [x - 0.95 * size, x + width + 0.15 * size]) sheet.fill({ x: start, y: baseline - 0.35 * size, width: 0.8 * size, height: 1 }, theme.rule)
        sheet.fill({ x: x - 0.95 * size, y: baseline - 0.35 * size, width: 1, height }, theme.rule)
      }
      if (random.chance(0.03)) drawAnnotation(panel, x, x + width + 2 * padding, baseline, size)
      const mnemonic = /(?<=\()[A-Z](?=\))/.exec(text) ?? (random.chance(mnemonicShare) ? random.pick([/[A-Z]/, /(?<= )\w/, /(?<=\w)[a-z]/]).exec(text) : null)
      if (mnemonic && width < right - x) {
        const [left, end] = [0, 1].map(more => x + padding + sheet.measure(pen, text.slice(0, mnemonic.index + more), style)) as [number, number]
        sheet.fill({ x: left, y: baseline + 0.1 * size, width: end - left, height: size / 14 }, style.colour)
      }
      sheet.space()
      x = sheet.write(pen, text, x + padding, baseline, style, right) + padding
      if (x < right - 4 * size && random.chance(signShare)) x = drawTabSign(panel, x + size * random.scaled(0.5, 3), baseline, size)
      else if (x < right - 2 * size && random.chance(0.18)) x = drawIcon(panel, x + size * random.between(0.3, 1.5), baseline, size * 0.8)
    }
  }
}

export function drawTable(panel: Panel): void {
  const { sheet, random, phrases, box, theme, locale } = panel
  const pen = pickPen(panel, random.chance(0.15) ? 'mono' : 'proportional', panel.size, locale)
  const size = pen.pixels
  const height = Math.round(size * random.scaled(1.3, 2.6))
  const padding = size * random.scaled(0.2, 1)
  const [across, down, striped] = [0.7, 0.5, 0.3].map(share => random.chance(share))
  const columns: { x: number; width: number; alignment: number; fill: () => string }[] = []
  for (let x = box.x; x < box.x + box.width - 3 * size; x += columns.at(-1)!.width) {
    const template = random.pick(['{d}', '{n}', '{amount}', '{key}', '{value}', '{value}', '{value}', '{Word}', '{date}', '', '', '', ''])
    const width = Math.min(box.x + box.width - x, size * random.scaled(3, 11))
    columns.push({ x, width, alignment: random.pick([0, 0, 0.5, 1]), fill: () => (template ? phrases.fill(template) : phrases.label(locale)) })
  }
  for (let row = 0; (row + 1) * height < box.height; row++) {
    const y = box.y + row * height
    if (row === 0 || (striped && row % 2 === 0)) sheet.fill({ ...box, y, height }, mix(theme.paper, theme.ink, 0.07))
    if (across) sheet.fill({ ...box, y, height: 1 }, theme.rule)
    sheet.newRow()
    for (const { x, width, alignment, fill } of columns) {
      if (down) sheet.fill({ x, y, width: 1, height }, theme.rule)
      if (random.chance(0.12)) continue
      const text = row === 0 ? phrases.label(locale) : fill()
      const style = { colour: random.chance(0.1) ? random.pick(theme.accents) : theme.ink, bold: row === 0 }
      const left = x + padding + alignment * Math.max(0, width - 2 * padding - sheet.measure(pen, text, style) - 1)
      sheet.space()
      sheet.write(pen, text, left, Math.round(y + height / 2 + 0.34 * size), style, x + width - padding)
    }
  }
}
