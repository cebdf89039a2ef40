import type { Box, Raster } from '../page.ts'
import { edgeColour } from './transform.ts'

export interface Analysis {
  width: number
  height: number
  /** The mean colour of each cell, row by row. */
  grid: string[][]
  /** The commonest first. `share` runs from 0 to 1. */
  colors: { hex: string; share: number }[]
  /** What differs from the colour of the edges, or null if nothing does. */
  content: Box | null
}

const MAX_SAMPLES = 250_000
const MAX_COLOURS = 8
/** An exact colour this common is a flat area, and is kept apart from all but its closest neighbours. */
const FLAT_SHARE = 0.01
const [FLAT_DISTANCE, BLEND_DISTANCE] = [4, 40]
/** Above JPEG noise. */
const CONTENT_CONTRAST = 16

const hex = (colour: number): string => `#${colour.toString(16).padStart(6, '0')}`
const distance = (a: number, b: number): number => Math.hypot((a >> 16) - (b >> 16), ((a >> 8) & 255) - ((b >> 8) & 255), (a & 255) - (b & 255))

function meanColours({ data, width, height }: Raster, cells: number): string[][] {
  const span = (index: number, length: number): [number, number] => {
    const start = Math.floor((index * length) / cells)
    return [start, Math.max(start + 1, Math.floor(((index + 1) * length) / cells))]
  }
  return Array.from({ length: cells }, (_, row) => Array.from({ length: cells }, (_, column) => {
    const [[top, bottom], [left, right]] = [span(row, height), span(column, width)]
    let [red, green, blue] = [0, 0, 0]
    for (let y = top; y < bottom; y++) {
      for (let at = (y * width + left) * 3, end = (y * width + right) * 3; at < end; at += 3) {
        red += data[at]!
        green += data[at + 1]!
        blue += data[at + 2]!
      }
    }
    const mean = (sum: number): number => Math.round(sum / ((bottom - top) * (right - left)))
    return hex((mean(red) << 16) | (mean(green) << 8) | mean(blue))
  }))
}

/** Each reported colour is one that is really in the image, so a button's colour comes back exact. */
function dominantColours({ data, width, height }: Raster): Analysis['colors'] {
  const pixels = width * height
  const samples = Math.min(pixels, MAX_SAMPLES)
  const counts = new Map<number, number>()
  for (let sample = 0; sample < samples; sample++) {
    // An uneven step, which cannot fall in with stripes.
    const at = 3 * (samples === pixels ? sample : Math.floor(((sample + ((sample * 0.618034) % 1)) * pixels) / samples))
    const colour = (data[at]! << 16) | (data[at + 1]! << 8) | data[at + 2]!
    counts.set(colour, (counts.get(colour) ?? 0) + 1)
  }

  const groups: { colour: number; count: number }[] = []
  const groupOfShade = new Map<number, (typeof groups)[number]>()
  for (const [colour, count] of [...counts].sort((a, b) => b[1] - a[1])) {
    const flat = count >= samples * FLAT_SHARE
    const shade = colour & 0xf0f0f0
    let group = (flat ? undefined : groupOfShade.get(shade)) ?? groups.find(near => distance(near.colour, colour) <= (flat ? FLAT_DISTANCE : BLEND_DISTANCE))
    if (!group) groups.push((group = { colour, count: 0 }))
    if (!groupOfShade.has(shade)) groupOfShade.set(shade, group)
    group.count += count
  }
  return groups
    .sort((a, b) => b.count - a.count)
    .slice(0, MAX_COLOURS)
    .map(({ colour, count }) => ({ hex: hex(colour), share: Math.round((count / samples) * 1000) / 1000 }))
    .filter(({ share }) => share > 0)
}

function contentBox(raster: Raster): Box | null {
  const { data, width, height } = raster
  const [red, green, blue] = edgeColour(raster)
  const differs = (at: number): boolean =>
    Math.max(Math.abs(data[at]! - red), Math.abs(data[at + 1]! - green), Math.abs(data[at + 2]! - blue)) > CONTENT_CONTRAST
  let [left, top, right, bottom] = [width, height, -1, -1]
  for (let y = 0; y < height; y++) {
    let [first, last] = [0, width - 1]
    while (first < width && !differs((y * width + first) * 3)) first++
    if (first === width) continue
    while (!differs((y * width + last) * 3)) last--
    left = Math.min(left, first)
    right = Math.max(right, last)
    top = Math.min(top, y)
    bottom = y
  }
  return right < 0 ? null : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 }
}

/** `origin` is where the raster lies in a larger image, on which the content's box is given. */
export function analyze({ raster, origin }: { raster: Raster; origin: { x: number; y: number } }, grid: number = 4): Analysis {
  const content = contentBox(raster)
  return {
    width: raster.width,
    height: raster.height,
    grid: meanColours(raster, grid),
    colors: dominantColours(raster),
    content: content && { ...content, x: content.x + origin.x, y: content.y + origin.y },
  }
}
