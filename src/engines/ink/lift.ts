import { clip } from '../../image/transform.ts'
import { quantile, sum } from '../../numbers.ts'
import { type Box, enclose, type Raster } from '../../page.ts'
import { area, bottom, grow, right } from '../geometry.ts'
import type { Row } from './rows.ts'

/** Black text on white, one byte a pixel, cut from `box` of an image. */
export interface Ink {
  data: Uint8Array
  box: Box
  /** Near 1 for ink on an even ground, and near 0 where the ground varies as much as the ink stands out. */
  clarity: number
}

function rimOf({ width }: Raster, box: Box): number[] {
  const rim: number[] = []
  for (let x = box.x; x < right(box); x++) rim.push((box.y * width + x) * 3, ((bottom(box) - 1) * width + x) * 3)
  for (let y = box.y; y < bottom(box); y++) rim.push((y * width + box.x) * 3, (y * width + right(box) - 1) * 3)
  return rim
}

/** Draw `parts` of the image into `ink`, each pixel as dark as its colour is far from the one on the rim of `around`. Returns their clarity. */
function paint(raster: Raster, ink: Ink, around: Box, parts: Box[]): number {
  const { data, width } = raster
  const rim = rimOf(raster, around)
  const [red, green, blue] = [0, 1, 2].map(channel =>
    quantile(
      rim.map(at => data[at + channel]!),
      0.5,
    ),
  ) as [number, number, number]
  // Weighted towards brightness, which JPEG keeps at full resolution.
  const distance = (at: number): number =>
    Math.sqrt(0.3 * (data[at]! - red) ** 2 + 0.55 * (data[at + 1]! - green) ** 2 + 0.15 * (data[at + 2]! - blue) ** 2)
  function eachPixel(visit: (x: number, y: number, contrast: number) => void): void {
    for (const part of parts) {
      for (let y = part.y; y < bottom(part); y++)
        for (let x = part.x; x < right(part); x++) visit(x, y, distance((y * width + x) * 3))
    }
  }

  const histogram = new Uint32Array(256)
  eachPixel((_x, _y, contrast) => histogram[Math.floor(contrast)]!++)
  // The brightest hundredth may be glints.
  const glints = sum(parts.map(area)) / 100
  let peak = 255
  for (let count = histogram[peak]!; peak > 1 && count < glints; count += histogram[peak]!) peak--
  const ground = rim.map(distance)
  const grain = Math.min(peak / 2, quantile(ground, 0.5) * 1.5)
  const gain = 255 / Math.max(1, peak * 0.95 - grain)
  eachPixel((x, y, contrast) => {
    ink.data[(y - ink.box.y) * ink.box.width + x - ink.box.x] = 255 - Math.max(0, Math.min(255, (contrast - grain) * gain))
  })
  return Math.max(0, 1 - quantile(ground, 0.75) / peak)
}

const blank = (box: Box): Ink => ({ data: new Uint8Array(box.width * box.height).fill(255), box, clarity: 0 })

/** A row alone, word by word, so that highlights, syntax colours and neighbouring lines all vanish. */
export function liftRow(raster: Raster, { box, marks, size }: Row): Ink {
  const fringe = Math.max(1, Math.round(size / 16))
  const ink = blank(clip(raster, grow(box, fringe)))
  const words: Box[][] = []
  let end = -Infinity
  for (const mark of marks) {
    if (mark.x - end > size * 0.45) words.push([])
    words.at(-1)!.push(mark)
    end = Math.max(end, right(mark))
  }
  for (const word of words) {
    const clarity = paint(
      raster,
      ink,
      clip(raster, grow(enclose(word), fringe + 1)),
      word.map(mark => clip(raster, grow(mark, fringe))),
    )
    ink.clarity += (clarity * word.length) / marks.length
  }
  return ink
}

/** Everything in a region, against its one main background. */
export function liftRegion(raster: Raster, region: Box): Ink {
  const ink = blank(clip(raster, region))
  ink.clarity = paint(raster, ink, ink.box, [ink.box])
  return ink
}
