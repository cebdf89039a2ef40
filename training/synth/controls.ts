// The small parts of dialogs and windows, which sit close to text and look like characters.
import type { Box } from '../../src/page.ts'
import type { Panel } from './ornaments.ts'
import { type Colour, css, inkOn } from './theme.ts'

/** Lines through points given as shares of a box. */
function trace({ sheet: { context } }: Panel, box: Box, colour: Colour, thickness: number, ...lines: [number, number][][]): void {
  context.fillStyle = context.strokeStyle = css(colour)
  context.lineWidth = thickness
  context.beginPath()
  for (const line of lines) {
    for (const [index, [x, y]] of line.entries()) context[index === 0 ? 'moveTo' : 'lineTo'](box.x + x * box.width, box.y + y * box.height)
  }
  context.stroke()
}

function place({ sheet, random }: Panel, x: number, baseline: number, size: number, side: number): Box {
  const box = { x: Math.round(x), y: Math.round(baseline - 0.35 * size - side / 2 + random.normal(0.04 * size)), width: Math.round(side), height: Math.round(side) }
  sheet.decoys.push(box)
  sheet.space()
  return box
}

/** A check box or a radio button. Returns where it ended. */
export function drawChoice(panel: Panel, x: number, baseline: number, size: number): number {
  const { sheet, random, theme } = panel
  const box = place(panel, x, baseline, size, size * random.between(0.8, 1.25))
  const isRadio = random.chance(0.3)
  const radius = isRadio ? box.width / 2 : random.pick([0, 0, box.width / 6])
  const [isOn, accent] = [random.chance(0.5), theme.accents[0]!]
  const isFilled = isOn && random.chance(0.5)
  let ink = random.pick([theme.ink, theme.ink, theme.dim])
  if (isFilled) {
    sheet.fill(box, accent, radius)
    ink = inkOn(random, accent)
  } else sheet.outline(box, ink, radius, Math.ceil(size / 22))
  const inset = box.width * random.between(0.22, 0.33)
  const dot = { x: box.x + inset + 0.5, y: box.y + inset + 0.5, width: box.width - 2 * inset, height: box.height - 2 * inset }
  if (isOn && (isRadio || random.chance(0.15))) sheet.fill(dot, ink, radius)
  else if (isOn) trace(panel, box, ink, Math.max(1, size * random.between(0.06, 0.15)), [[0.22, 0.55], [0.44, 0.76], [0.84, 0.28]])
  return x + box.width
}

/** A tab's close and add buttons, an open branch of a tree, or a caret in an empty field. Returns where it ended. */
export function drawTabSign(panel: Panel, x: number, baseline: number, size: number): number {
  const { sheet, random, theme } = panel
  const kind = random.weighted([[4, 'close'], [3, 'add'], [2, 'branch'], [1, 'caret']])
  const box = place(panel, x, baseline, size, size * (kind === 'branch' ? random.between(0.4, 0.6) : random.between(0.68, 1)))
  const stroke = (...lines: [number, number][][]): void => trace(panel, box, random.pick([theme.ink, theme.dim]), Math.max(1, size * random.between(0.05, 0.1)), ...lines)
  if (kind === 'close') stroke([[0, 0], [1, 1]], [[1, 0], [0, 1]])
  if (kind === 'add') stroke([[0.5, 0], [0.5, 1]], [[0, 0.5], [1, 0.5]])
  if (kind === 'caret') stroke([[0.5, -0.35], [0.5, 1.35]])
  if (kind === 'branch') {
    stroke([[1, 0], [1, 1], [0, 1], [1, 0]])
    sheet.context.fill()
  }
  return x + box.width
}

/** The line down an editor's margin, and now and then the box on it that folds a block. `row` is the margin's part of one line. */
export function drawFoldMargin({ sheet, random, theme }: Panel, row: Box, colour: Colour): void {
  const thickness = Math.ceil(row.width / 14)
  const side = row.width * 0.85
  const [x, y] = [row.x + side / 2, row.y + row.height / 2]
  const box = { x: row.x, y: y - side / 2, width: side, height: side }
  if (random.chance(0.8)) sheet.fill({ x, y: row.y, width: thickness, height: row.height }, colour)
  if (random.chance(0.12)) sheet.fill({ x, y: row.y + random.pick([0.5, 0.9]) * row.height, width: side / 2, height: thickness }, colour)
  else if (random.chance(0.4)) {
    sheet.fill(box, theme.paper)
    sheet.outline(box, colour, 0, thickness)
    const ink = random.pick([theme.ink, colour])
    sheet.fill({ x: x - side / 4, y, width: side / 2 + 1, height: thickness }, ink)
    if (random.chance(0.2)) sheet.fill({ x, y: y - side / 4, width: thickness, height: side / 2 + 1 }, ink)
    sheet.decoys.push(box)
  }
}

/** The frame that people draw round what they want looked at. */
export function drawAnnotation({ sheet, random }: Panel, left: number, right: number, baseline: number, size: number): void {
  const margin = (): number => size * random.between(0.15, 0.8)
  const [x, y] = [left - margin(), baseline - 0.9 * size - margin()]
  const frame = { x, y, width: right + margin() - x, height: baseline + 0.1 * size + margin() - y }
  sheet.outline(frame, random.pick([[237, 28, 36], [255, 0, 0], [255, 59, 48], [255, 190, 0]]), random.pick([0, 0, 4]), Math.ceil(size * random.between(0.07, 0.2)))
}
