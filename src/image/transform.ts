import type { Sharp } from 'sharp'
import type { Box, Raster } from '../page.ts'
import { ImageError } from './limits.ts'
import { sharp } from './sharp.ts'

export type Colour = readonly [red: number, green: number, blue: number]

/** A sharp pipeline over a raster, which it does not copy. */
export function open({ data, width, height }: Raster): Sharp {
  return sharp(data, { raw: { width, height, channels: 3 }, limitInputPixels: false })
}

export async function toRaster(pipeline: Sharp): Promise<Raster> {
  const { data, info } = await pipeline.raw().toBuffer({ resolveWithObject: true })
  return { data, width: info.width, height: info.height }
}

/** The whole pixels of `region` that lie on the image. Throws `ImageError` if there are none. */
export function clip({ width, height }: Pick<Raster, 'width' | 'height'>, region: Box): Box {
  const [x, y] = [Math.max(0, Math.floor(region.x)), Math.max(0, Math.floor(region.y))]
  const right = Math.min(width, Math.ceil(region.x + region.width))
  const bottom = Math.min(height, Math.ceil(region.y + region.height))
  if (!(right > x && bottom > y)) throw new ImageError('bad-region', `the region lies outside the ${width}x${height} image`)
  return { x, y, width: right - x, height: bottom - y }
}

/** The part of `region` that lies on the image. A full-width band shares the raster's memory. */
export function crop(raster: Raster, region: Box): Raster {
  const { x, y, width, height } = clip(raster, region)
  const stride = raster.width * 3
  if (width === raster.width) return { data: raster.data.subarray(y * stride, (y + height) * stride), width, height }
  const data = new Uint8Array(width * height * 3)
  for (let row = 0; row < height; row++) {
    const from = (y + row) * stride + x * 3
    data.set(raster.data.subarray(from, from + width * 3), row * width * 3)
  }
  return { data, width, height }
}

/** The median colour of the image's edge, which is nearly always its background. */
export function edgeColour({ data, width, height }: Raster): Colour {
  const edge: number[] = []
  for (let step = 0; step < 64; step++) {
    const [x, y] = [Math.floor((step * width) / 64), Math.floor((step * height) / 64)]
    edge.push(x, (height - 1) * width + x, y * width, y * width + width - 1)
  }
  const median = (channel: number): number => Uint8Array.from(edge, pixel => data[pixel * 3 + channel]!).sort()[edge.length / 2]!
  return [median(0), median(1), median(2)]
}

function background(raster: Raster): { background: { r: number; g: number; b: number } } {
  const [r, g, b] = edgeColour(raster)
  return { background: { r, g, b } }
}

/** Turn clockwise. The canvas grows to fit, and new corners take the background colour. */
export async function rotate(raster: Raster, degrees: number): Promise<Raster> {
  return degrees % 360 === 0 ? raster : toRaster(open(raster).rotate(degrees, background(raster)))
}

/** Add a margin in the background colour on every side. */
export function pad(raster: Raster, margin: number): Promise<Raster> {
  return toRaster(open(raster).extend({ top: margin, bottom: margin, left: margin, right: margin, ...background(raster) }))
}

export function resize(raster: Raster, width: number, height: number): Promise<Raster> {
  return toRaster(open(raster).resize(Math.max(1, Math.round(width)), Math.max(1, Math.round(height)), { fit: 'fill' }))
}

export function encodePng(raster: Raster): Promise<Buffer> {
  return open(raster).png({ compressionLevel: 3 }).toBuffer()
}

/** One-byte grey pixels, scaled and given a white margin, as a PGM file: the cheapest format that tesseract takes. */
export async function encodeGrey(grey: Uint8Array, width: number, height: number, scale: number, margin: number): Promise<Buffer> {
  const { data, info } = await sharp(grey, { raw: { width, height, channels: 1 }, limitInputPixels: false })
    .resize(Math.max(1, Math.round(width * scale)), Math.max(1, Math.round(height * scale)), { fit: 'fill' })
    .extend({ top: margin, bottom: margin, left: margin, right: margin, background: 'white' })
    .toColourspace('b-w')
    .raw()
    .toBuffer({ resolveWithObject: true })
  return Buffer.concat([Buffer.from(`P5\n${info.width} ${info.height}\n255\n`), data])
}
