import { createCanvas } from '@napi-rs/canvas'
import type { Box, Raster } from '../../src/page.ts'
import { drawCode } from './code-scene.ts'
import { drawControls, drawTable } from './interface-scene.ts'
import { drawClutter, type Panel } from './ornaments.ts'
import { drawProse } from './prose-scene.ts'
import type { Random } from './random.ts'
import { type Mark, Sheet, type Supplies } from './sheet.ts'
import { anyColour, css, mix, pickTheme } from './theme.ts'

export interface Page {
  image: Raster
  rows: Mark[][]
  decoys: Box[]
}

const LOCALE_SHARES: [number, string[]][] = [
  [51, ['en']], [31, ['zh-cn']], [7, ['zh-tw']], [7, ['de', 'de', 'fr', 'fr', 'es', 'es', 'pt-br', 'it', 'pl', 'cs', 'tr', 'sv']],
  [4, ['ru', 'ru', 'ru', 'uk', 'el', 'ja', 'ja', 'ko', 'ko', 'ar', 'he', 'th', 'hi', 'vi']],
]

function split(random: Random, box: Box, size: number): Box[] {
  const share = random.between(0.3, 0.7)
  if (box.width > 26 * size && random.chance(0.35)) {
    const width = Math.round(box.width * share)
    return [{ ...box, width }, { ...box, x: box.x + width, width: box.width - width }].flatMap(part => split(random, part, size))
  }
  if (box.height > 9 * size && random.chance(0.75)) {
    const height = Math.round(box.height * share)
    return [{ ...box, height }, { ...box, y: box.y + height, height: box.height - height }].flatMap(part => split(random, part, size))
  }
  return [box]
}

/** Scrolling cuts lines lengthwise. One that has lost half its height is not to be guessed at. */
function cutLine({ sheet, random, theme }: Panel, row: Mark[]): void {
  const { left, middle, size } = row[0]!
  const [width, isLegible] = [row.at(-1)!.right - left, random.chance(0.3)]
  const side = random.pick([-1, 1])
  const edge = middle + side * size * (isLegible ? random.between(0.25, 0.4) : random.between(-0.25, 0.04))
  const far = middle + side * 0.62 * size
  sheet.fill({ x: left - 1, y: Math.min(edge, far), width: width + 2, height: Math.abs(far - edge) }, random.pick([theme.paper, mix(theme.paper, theme.ink, 0.1)]))
  if (isLegible) return
  row.length = 0
  sheet.decoys.push({ x: left, y: edge - side * size * random.between(0.05, 0.25) - size / 2, width: Math.min(width, 12 * size), height: size })
}

function drawPanel(supplies: Supplies, sheet: Sheet, area: Box, pageSize: number, theme: Panel['theme']): void {
  const { random } = supplies
  const { context } = sheet
  sheet.fill(area, theme.paper)
  if (random.chance(0.08)) {
    const gradient = context.createLinearGradient(area.x, area.y, area.x + random.pick([0, area.width]), area.y + area.height)
    gradient.addColorStop(0, css(theme.paper))
    gradient.addColorStop(1, css(mix(theme.paper, anyColour(random), 0.4)))
    context.fillStyle = gradient
    context.fillRect(area.x, area.y, area.width, area.height)
  }
  if (random.chance(0.4)) sheet.outline(area, theme.rule, random.pick([0, 0, 8]), random.pick([1, 1, 2]))
  const size = Math.max(9, pageSize * random.scaled(0.85, 1.2))
  const margin = size * random.scaled(0.1, 1.5)
  const box = { x: area.x + margin, y: area.y + margin / 2, width: area.width - margin - 0.5 * size, height: area.height - margin }
  const panel: Panel = { ...supplies, sheet, box, theme, size, locale: random.pick(random.weighted(LOCALE_SHARES)) }
  const mono = panel.locale === 'en' ? 22 : 5
  const pictorial = (): void => {
    context.save()
    context.beginPath()
    context.rect(area.x, area.y, area.width, area.height)
    context.clip()
    drawClutter(panel)
    context.restore()
    sheet.forgetFont()
  }
  const firstRow = sheet.rows.length
  random.weighted<() => void>([
    [mono, () => drawCode(panel, false)], [mono * 0.8, () => drawCode(panel, true)], [20, () => drawProse(panel, false)],
    [2.5, () => drawProse(panel, true)], [24, () => drawControls(panel)], [8, () => drawTable(panel)], [6, pictorial],
  ])()
  const outer = random.pick([sheet.rows[firstRow], sheet.rows.slice(firstRow).at(-1)])
  if (outer?.length && random.chance(0.2)) cutLine(panel, outer)
}

/** Brings a canvas drawn `across` by `down` times too large to its size. Three across is subpixel (ClearType) text. */
function reduce(rgba: Uint8ClampedArray, width: number, height: number, across: number, down: number, taps: number[]): Uint8Array {
  const data = new Uint8Array(width * height * 3)
  const stride = width * across * 4
  for (let y = 0, out = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      for (let channel = 0; channel < 3; channel++) {
        const at = y * down * stride + x * across * 4 + channel
        if (across === 1) data[out++] = rgba[at]!
        else if (across === 2) data[out++] = (rgba[at]! + rgba[at + 4]! + rgba[at + stride]! + rgba[at + stride + 4]! + 2) >> 2
        else {
          const centre = Math.min(rgba.length - 12 + channel, Math.max(8 + channel, at + 4 * channel))
          data[out++] = 0.5 + taps[0]! * rgba[centre]! + taps[1]! * (rgba[centre - 4]! + rgba[centre + 4]!) + taps[2]! * (rgba[centre - 8]! + rgba[centre + 8]!)
        }
      }
    }
  }
  return data
}

/** A clean screenshot with text of about this size. */
export function drawPage(supplies: Supplies, size: number): Page {
  const { random } = supplies
  const width = Math.round(Math.min(1000, size * random.between(24, 52)))
  const height = Math.round(Math.min(640, size * random.between(16, 30)))
  const [across, down] = size > 22 ? [1, 1] : random.weighted<[number, number]>([[4.5, [1, 1]], [3.5, [3, 1]], [2, [2, 2]]])
  const context = createCanvas(width * across, height * down).getContext('2d')
  context.scale(across, down)
  context.lineJoin = 'round'
  const sheet = new Sheet(context)
  const shared = pickTheme(random)
  for (const area of split(random, { x: 0, y: 0, width, height }, size)) {
    drawPanel(supplies, sheet, area, size, random.chance(0.4) ? shared : pickTheme(random))
  }
  const rgba = context.getImageData(0, 0, width * across, height * down).data
  const taps = random.pick([[1 / 3, 1 / 3, 0], [3 / 9, 2 / 9, 1 / 9], [0.336, 0.301, 0.031]])
  return { image: { data: reduce(rgba, width, height, across, down, taps), width, height }, rows: sheet.rows, decoys: sheet.decoys }
}
