// What is drawn among text and must not be read.
import type { Box } from '../../src/page.ts'
import type { Sheet, Supplies } from './sheet.ts'
import { accentOn, anyColour, type Colour, css, inkOn, mix, TERMINAL_COLOURS, type Theme } from './theme.ts'

/** One area of a page, and everything needed to fill it. */
export interface Panel extends Supplies {
  sheet: Sheet
  box: Box
  theme: Theme
  size: number
  locale: string
}

/** Chevrons, carets and the expanders of a tree. */
export function drawPointer({ sheet, random, theme }: Panel, left: number, baseline: number, size: number): number {
  const { context } = sheet
  const box = { x: left, y: baseline - 0.84 * size, width: size, height: size }
  const colour = random.pick([theme.ink, theme.dim])
  const reach = box.width * random.between(0.22, 0.42)
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2]
  sheet.decoys.push(box)
  sheet.space()
  if (random.chance(0.15)) {
    sheet.outline({ x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach }, colour)
    sheet.fill({ x: x - reach / 2, y, width: reach + 1, height: 1 }, colour)
    if (random.chance(0.5)) sheet.fill({ x, y: y - reach / 2, width: 1, height: reach + 1 }, colour)
    return left + size
  }
  const [across, down] = random.pick([[1, 0], [1, 0], [0, 1], [0, 1], [0, -1], [-1, 0]] as const)
  const depth = random.between(0.85, 1.25)
  context.fillStyle = context.strokeStyle = css(colour)
  context.lineWidth = Math.max(1, box.width * random.between(0.06, 0.13))
  context.beginPath()
  for (const [along, aside] of [[-0.5, -1], [0.5, 0], [-0.5, 1]] as const) {
    context.lineTo(x + reach * (along * depth * across + aside * down), y + reach * (along * depth * down + aside * across))
  }
  if (random.chance(0.35)) context.fill()
  else context.stroke()
  return left + size
}

/** Minimise, maximise and close, or macOS's three lights. */
export function drawWindowButtons({ sheet, random, theme }: Panel, right: number, middle: number, size: number): void {
  const { context } = sheet
  const isMac = random.chance(0.3)
  const [side, pace] = isMac ? [0.9 * size, 1.5 * size] : [size * random.between(0.7, 0.95), size * random.between(2.2, 3.8)]
  const [close, maximise, minimise] = [0, 1, 2].map(place => ({ x: right - side - place * pace, y: middle - side / 2, width: side, height: side })) as [Box, Box, Box]
  sheet.decoys.push(close, maximise, minimise)
  if (isMac) return [close, maximise, minimise].forEach(light => sheet.fill(light, random.pick([[255, 95, 87], [254, 188, 46], [40, 200, 64], theme.rule]), side))
  const thickness = Math.ceil(size / 18)
  sheet.fill({ ...minimise, y: middle, height: thickness }, theme.ink)
  sheet.outline(maximise, theme.ink, random.pick([0, 2]), thickness)
  context.beginPath()
  for (const [from, to] of [[0, side], [side, 0]] as const) {
    context.moveTo(close.x, close.y + from)
    context.lineTo(close.x + side, close.y + to)
  }
  context.stroke()
}

/** An icon as terminal fonts have them: a glyph that is set like a letter, and may spill into the next cell. */
export function drawIconGlyph({ sheet, random, pickIcon }: Panel, x: number, baseline: number, size: number, colour: Colour): void {
  const { face, character } = pickIcon(random)
  const side = size * random.between(0.55, 1)
  const box = { x, y: baseline - 0.36 * size - side / 2, width: side, height: side }
  sheet.stamp(face, side, character, x, box.y + 0.88 * side, colour)
  sheet.decoys.push(box)
  sheet.space()
}

/** Draws an icon or a small control beside text of this size, and returns where it ended. */
export function drawIcon(panel: Panel, x: number, baseline: number, size: number): number {
  const { sheet, random, theme, pickIcon } = panel
  const side = size * random.between(0.85, 1.45)
  const box = { x, y: baseline - 0.34 * size - side / 2 + random.normal(0.04 * size), width: side, height: side }
  const colour = random.pick([theme.ink, theme.dim, ...theme.accents.slice(0, 2)])
  const glyph = (scale: number, ink: Colour): void => {
    const { face, character } = pickIcon(random)
    sheet.stamp(face, side * scale, character, x + (side * (1 - scale)) / 2, box.y + side * (0.5 + 0.42 * scale), ink)
  }
  const radius = random.pick([0, side / 6, side / 4, side / 2])
  random.weighted<() => void>([
    [10, () => glyph(0.95, colour)],
    [3, () => {
      sheet.fill(box, colour, radius)
      if (random.chance(0.85)) glyph(0.75, inkOn(random, colour))
    }],
    [2, () => sheet.outline(box, random.pick([colour, theme.rule]), radius, Math.ceil(size / 20))],
    [2, () => {
      sheet.fill({ ...box, x: x + side * 0.1, width: side * 0.8 }, anyColour(random), radius / 3)
      glyph(0.95, anyColour(random))
      glyph(0.6, anyColour(random))
    }],
    [4, () => drawPointer(panel, x, baseline, side)],
    [1.5, () => {
      for (const _ of random.several(3, 9, () => 0)) {
        const [left, top] = [random.between(0, 0.6), random.between(0, 0.7)]
        const patch = { x: x + left * side, y: box.y + top * side, width: side * random.between(0, 1 - left), height: side * random.between(0, 1 - top) }
        if (random.chance(0.7)) sheet.fill(patch, anyColour(random))
        else sheet.outline(patch, theme.ink)
      }
    }],
    [1, () => {
      box.width = side * 1.8
      sheet.fill(box, colour, side / 2)
      sheet.fill({ x: x + 1 + random.pick([0, side * 0.8]), y: box.y + 1, width: side - 2, height: side - 2 }, inkOn(random, colour), side / 2)
    }],
  ])()
  sheet.decoys.push(box)
  sheet.space()
  return x + box.width
}

function squiggle({ sheet, random }: Panel, left: number, right: number, baseline: number, size: number): void {
  const { context } = sheet
  // Editors draw it at one size in points, so it is about this large beside the text on any display.
  const unit = random.chance(0.4) ? Math.max(1, Math.round(size / 16)) : Math.max(1, size / random.between(10, 15))
  const [pace, rise] = [unit * random.pick([2, 3, random.between(2, 3.2)]), unit * random.between(1.5, 2.6)]
  const top = Math.round(baseline + size * random.between(0.04, 0.34)) + 0.5
  const isRound = random.chance(0.5)
  context.lineWidth = unit * random.between(0.7, 1.1)
  context.beginPath()
  for (let step = 0; step * pace <= right - left; step += isRound ? 0.25 : 1) context.lineTo(left + step * pace, top + (rise * (1 - Math.cos(Math.PI * step))) / 2)
  context.stroke()
  sheet.decoys.push({ x: left, y: top - size * random.between(0.3, 0.7), width: right - left, height: size })
}

export function underline(panel: Panel, left: number, right: number, baseline: number, size: number, ink: Colour, isWarning = false): void {
  const { sheet: { context }, random, theme } = panel
  const kind = isWarning ? 'wavy' : random.weighted([[7, 'solid'], [3, 'wavy'], [1, 'dotted'], [0.4, 'struck']])
  context.strokeStyle = css(kind === 'wavy' && random.chance(0.7) ? accentOn(random, theme.paper) : ink)
  if (kind === 'wavy') return squiggle(panel, left, right, baseline, size)
  const thickness = Math.max(1, Math.round(size / random.between(14, 28)))
  // Some terminals draw it on the baseline itself, touching the letters.
  const y = kind === 'struck' ? baseline - 0.3 * size : Math.round(baseline + size * random.scaled(0.015, 0.24)) + thickness / 2
  context.lineWidth = thickness
  context.setLineDash(kind === 'dotted' ? [thickness, thickness] : [])
  context.beginPath()
  for (const x of [left, right]) context.lineTo(x, y)
  context.stroke()
  context.setLineDash([])
}

/** Paints a selection, a badge or a search hit, and returns a colour to write on it with. */
export function highlight({ sheet, random, theme }: Panel, box: Box, ink: Colour): Colour {
  const radius = random.pick([0, 0, 3, box.height / 2.5])
  if (random.chance(0.55)) {
    sheet.fill(box, mix(theme.paper, random.pick([theme.ink, anyColour(random)]), random.between(0.06, 0.3)), radius)
    if (random.chance(0.25)) sheet.outline(box, theme.rule, radius)
    return ink
  }
  if (random.chance(0.2)) {
    // Terminals pair any two of their colours, however badly they go together.
    const paper = random.pick(TERMINAL_COLOURS)
    sheet.fill(box, paper)
    return random.pick(TERMINAL_COLOURS.filter(colour => colour !== paper))
  }
  const paper = random.chance(0.2) ? theme.ink : anyColour(random)
  sheet.fill(box, paper, radius)
  return random.chance(0.25) ? accentOn(random, paper) : inkOn(random, paper)
}

export function drawPhoto({ sheet, random, photos }: Panel, { x, y, width, height }: Box): void {
  const photo = random.pick(photos)
  const scale = Math.min(random.scaled(0.2, 3), photo.width / width, photo.height / height)
  const [left, top] = [random.between(0, photo.width - width * scale), random.between(0, photo.height - height * scale)]
  sheet.context.drawImage(photo, left, top, width * scale, height * scale, x, y, width, height)
}

/** Charts, shapes, minimaps and pictures. */
export function drawClutter(panel: Panel): void {
  const { sheet, random, box, size, theme } = panel
  const { context } = sheet
  const anywhere = (): [number, number] => [box.x + random.between(0, box.width), box.y + random.between(0, box.height)]
  if (random.chance(0.45)) drawPhoto(panel, box)
  const draw = (): void => {
    const [x, y] = anywhere()
    const shape = { x, y, width: size * random.scaled(0.4, 12), height: size * random.scaled(0.4, 8) }
    random.pick<() => void>([
      () => sheet.fill(shape, anyColour(random), random.pick([0, 4, 999])),
      () => sheet.outline(shape, anyColour(random), random.pick([0, 4]), random.integer(1, 3)),
      () => drawIcon(panel, x, y, size * random.scaled(0.8, 4)),
      () => drawIcon(panel, drawIcon(panel, drawIcon(panel, x, y, size) + size / 2, y, size) + size / 2, y, size),
      () => {
        context.strokeStyle = css(anyColour(random))
        context.lineWidth = random.scaled(0.7, 4)
        context.beginPath()
        for (let step = 0; step < 20; step++) context.lineTo(x + (step * shape.width) / 8, y + random.normal(shape.height / 4))
        context.stroke()
      },
      () => {
        for (let bar = 0; bar < 10; bar++) {
          const height = random.between(1, shape.height)
          sheet.fill({ x: x + bar * size * 0.7, y: y - height, width: size * 0.45, height }, theme.accents[0]!)
        }
      },
      () => {
        for (let dash = 0; dash < 60; dash++) {
          sheet.fill({ x: x + random.between(0, 60), y: y + (dash >> 1) * 3, width: random.between(2, 20), height: 1.6 }, random.pick(theme.accents))
        }
      },
    ])()
  }
  random.several(0, 12, draw)
  sheet.decoys.push(...random.several(1, 2, () => ({ x: anywhere()[0], y: anywhere()[1], width: size * 3, height: size })))
}
