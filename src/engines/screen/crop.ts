import type { Raster } from '../../page.ts'

/** A straight run of text in an image. */
export interface Stretch {
  left: number
  right: number
  /** The y of the text's middle, at `left`. */
  middle: number
  slope: number
  /** Roughly the font size in pixels. */
  size: number
}

export const CROP_HEIGHT = 24
/** The reader sees all text at this size. */
export const CROP_TEXT_SIZE = 17
/** For each pixel of a column: its lightness against the background, then how far its colour is from the background's. */
export const COLUMN_BYTES = CROP_HEIGHT * 2
/** Crops are read end to end with this many zero columns between them. No pixel is ever zero, so the reader can tell. */
export const SEPARATOR_COLUMNS = 4

// The square root keeps dim words legible beside bright ones.
const DISTANCE_STEPS = 1024
const DISTANCE = Uint8Array.from({ length: DISTANCE_STEPS + 1 }, (_, step) => 64 + 191 * Math.sqrt(step / DISTANCE_STEPS))
// Below this, stretching the contrast would only enlarge noise.
const LEAST_CONTRAST = 48

export const cropColumns = ({ left, right, size }: Stretch): number => Math.ceil(((right - left) * CROP_TEXT_SIZE) / size)

/** The source pixels under a stretch, levelled, as differences from their background. */
interface Patch {
  lightness: Float32Array
  distance: Float32Array
  left: number
  top: number
  width: number
  height: number
}

function medianColour({ data, width, height }: Raster, { left, right, middle, slope, size }: Stretch): number[] {
  const counts = new Uint32Array(768)
  const pace = Math.max(1, size / 9)
  let total = 0
  for (let x = Math.max(0, left); x < Math.min(width, right); x += 2 * pace) {
    const y = middle + (x - left) * slope
    for (let row = Math.max(0, y - 0.62 * size); row < Math.min(height, y + 0.62 * size); row += pace, total++) {
      const at = ((row | 0) * width + (x | 0)) * 3
      counts[data[at]!]!++
      counts[256 + data[at + 1]!]!++
      counts[512 + data[at + 2]!]!++
    }
  }
  return [0, 256, 512].map(channel => {
    let value = 0
    for (let seen = counts[channel]!; seen * 2 < total; seen += counts[channel + value]!) value++
    return value
  })
}

function cutPatch(image: Raster, stretch: Stretch, scale: number): Patch {
  const { data } = image
  const [red, green, blue] = medianColour(image, stretch) as [number, number, number]
  const reach = Math.max(1, scale) + 1
  const left = Math.floor(stretch.left - reach)
  const top = Math.floor(stretch.middle - (CROP_HEIGHT / 2) * scale - reach)
  const width = Math.ceil(stretch.right + scale + reach) - left
  const height = Math.ceil(CROP_HEIGHT * scale + 2 * reach) + 1
  const lightness = new Float32Array(width * height)
  const distance = new Float32Array(width * height)
  for (let x = Math.max(0, left); x < Math.min(image.width, left + width); x++) {
    const shiftedTop = top + Math.round((x - stretch.left) * stretch.slope)
    const end = Math.min(image.height, shiftedTop + height)
    for (let y = Math.max(0, shiftedTop); y < end; y++) {
      const at = (y * image.width + x) * 3
      const r = data[at]! - red
      const g = data[at + 1]! - green
      const b = data[at + 2]! - blue
      if ((r | g | b) === 0) continue
      const out = (x - left) * height + y - shiftedTop
      lightness[out] = 0.9 * r + 1.6 * g + 0.5 * b
      distance[out] = Math.abs(r) + Math.abs(g) + Math.abs(b)
    }
  }
  return { lightness, distance, left, top, width, height }
}

/** Resample each run of `length` values to `count`, with a triangle filter, and swap the axes. */
function resample(source: Float32Array, length: number, count: number, start: number, scale: number): Float32Array {
  const runs = source.length / length
  const result = new Float32Array(count * runs)
  const radius = Math.max(1, 0.8 * scale)
  for (let index = 0; index < count; index++) {
    const centre = start + (index + 0.5) * scale - 0.5
    const first = Math.ceil(centre - radius)
    let total = 0
    for (let tap = first; tap < centre + radius; tap++) total += radius - Math.abs(tap - centre)
    for (let tap = first; tap < centre + radius; tap++) {
      const weight = (radius - Math.abs(tap - centre)) / total
      for (let out = index * runs, at = tap; at < source.length; at += length) result[out++]! += weight * source[at]!
    }
  }
  return result
}

/** The reader's view of a stretch, column by column: one size, one polarity and full contrast, whatever the theme. */
export function cropStretch(image: Raster, stretch: Stretch): Uint8Array {
  const scale = stretch.size / CROP_TEXT_SIZE
  const columns = cropColumns(stretch)
  const patch = cutPatch(image, stretch, scale)
  const top = stretch.middle - (CROP_HEIGHT / 2) * scale - patch.top
  const fit = (plane: Float32Array): Float32Array =>
    resample(resample(plane, patch.height, CROP_HEIGHT, top, scale), patch.width, columns, stretch.left - patch.left, scale)
  const lightness = fit(patch.lightness)
  const distance = fit(patch.distance)

  // The top and bottom rows may hold other lines and borders, so they do not set the contrast.
  let contrast = LEAST_CONTRAST
  let polarity = 0
  for (let column = 0; column < columns; column++) {
    for (let at = column * CROP_HEIGHT + 5; at < (column + 1) * CROP_HEIGHT - 4; at++) {
      if (distance[at]! > contrast) contrast = distance[at]!
      polarity += lightness[at]!
    }
  }
  const gain = (polarity < 0 ? -127 : 127) / contrast
  const stepsPerLevel = DISTANCE_STEPS / contrast
  const crop = new Uint8Array(columns * COLUMN_BYTES)
  for (let at = 0; at < lightness.length; at++) {
    crop[2 * at] = Math.max(1, Math.min(255, (128.5 + gain * lightness[at]!) | 0))
    crop[2 * at + 1] = DISTANCE[Math.min(DISTANCE_STEPS, (distance[at]! * stepsPerLevel) | 0)]!
  }
  return crop
}
