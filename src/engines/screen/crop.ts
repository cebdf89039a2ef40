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

function medianColour({ data, width, height }: Raster, { left, right, middle, slope, size }: Stretch): Int32Array {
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
  return Int32Array.of(0, 256, 512).map(channel => {
    let value = 0
    for (let seen = counts[channel]!; seen * 2 < total; seen += counts[channel + value]!) value++
    return value
  })
}

// Allocating these for every line kept the garbage collector busy for a twentieth of a read.
const workspaces = [new Float32Array(2 ** 17), new Float32Array(2 ** 17)]

function zeroed(workspace: 0 | 1, length: number): Float32Array {
  return length > workspaces[workspace]!.length ? new Float32Array(length) : workspaces[workspace]!.subarray(0, length).fill(0)
}

/** A triangle filter. For each of `count` outputs, the first input that it draws on and `span` weights. */
function filter(count: number, start: number, scale: number): { firsts: Int32Array; weights: Float32Array; span: number } {
  const radius = Math.max(1, 0.8 * scale)
  const span = Math.ceil(2 * radius)
  const firsts = new Int32Array(count)
  const weights = new Float32Array(count * span)
  for (let index = 0; index < count; index++) {
    const centre = start + (index + 0.5) * scale - 0.5
    const first = (firsts[index] = Math.ceil(centre - radius))
    let total = 0
    for (let tap = 0; tap < span; tap++) total += weights[index * span + tap] = Math.max(0, radius - Math.abs(first + tap - centre))
    for (let tap = 0; tap < span; tap++) weights[index * span + tap]! /= total
  }
  return { firsts, weights, span }
}

// The loops over pixels are small functions of typed arrays and integers. V8 optimises those once, within the first image.

/** Most pixels are background, so it is cheaper to spread the others over their rows of the crop than to gather them all. */
function spreadRow(data: Uint8Array, start: number, end: number, background: Int32Array, shares: Float32Array, rows: number, fitted: Float32Array, first: number): void {
  const red = background[0]!
  const green = background[1]!
  const blue = background[2]!
  for (let at = start, column = first; at < end; at += 3, column += COLUMN_BYTES) {
    const r = data[at]! - red
    const g = data[at + 1]! - green
    const b = data[at + 2]! - blue
    if ((r | g | b) === 0) continue
    const lightness = 0.9 * r + 1.6 * g + 0.5 * b
    const distance = Math.abs(r) + Math.abs(g) + Math.abs(b)
    for (let row = 0, out = column; row < rows; row++, out += 2) {
      fitted[out]! += shares[row]! * lightness
      fitted[out + 1]! += shares[row]! * distance
    }
  }
}

/** The image's columns from `left` on, levelled and brought to the crop's height, as differences from the background. */
function fitHeight(image: Raster, stretch: Stretch, left: number, count: number): Float32Array {
  const { data, width, height } = image
  const background = medianColour(image, stretch)
  const scale = stretch.size / CROP_TEXT_SIZE
  const { firsts, weights, span } = filter(CROP_HEIGHT, stretch.middle - (CROP_HEIGHT / 2) * scale, scale)
  const fitted = zeroed(0, count * COLUMN_BYTES)
  const shiftAt = (column: number): number => Math.round((left + column - stretch.left) * stretch.slope) | 0
  const shares = new Float32Array(CROP_HEIGHT)
  const lastColumn = Math.min(count, width - left)
  for (let start = Math.max(0, 0 - left), end = start; start < lastColumn; start = end) {
    const shift = shiftAt(start)
    if (stretch.slope === 0) end = lastColumn
    else while (end < lastColumn && shiftAt(end) === shift) end++
    const bottom = Math.min(height - shift, firsts[CROP_HEIGHT - 1]! + span)
    for (let y = Math.max(0 - shift, firsts[0]!), firstRow = 0; y < bottom; y++) {
      while (firsts[firstRow]! + span <= y) firstRow++
      let rows = 0
      for (let row = firstRow; row < CROP_HEIGHT && firsts[row]! <= y; row++) shares[rows++] = weights[row * span + y - firsts[row]!]!
      const origin = (y + shift) * width + left
      spreadRow(data, ((origin + start) * 3) | 0, ((origin + end) * 3) | 0, background, shares, rows, fitted, (start * COLUMN_BYTES + 2 * firstRow) | 0)
    }
  }
  return fitted
}

function blendColumn(source: Float32Array, first: number, weights: Float32Array, span: number, result: Float32Array, column: number): void {
  for (let tap = 0; tap < span; tap += 2) {
    const near = weights[column * span + tap]!
    const far = tap + 1 < span ? weights[column * span + tap + 1]! : 0
    if (near + far === 0) continue
    for (let at = (first + tap) * COLUMN_BYTES, out = column * COLUMN_BYTES, end = out + COLUMN_BYTES; out < end; out++, at++) {
      result[out]! += near * source[at]! + far * source[at + COLUMN_BYTES]!
    }
  }
}

function resample(image: Raster, stretch: Stretch): Float32Array {
  const columns = cropColumns(stretch)
  const { firsts, weights, span } = filter(columns, stretch.left, stretch.size / CROP_TEXT_SIZE)
  const left = firsts[0]!
  const source = fitHeight(image, stretch, left, firsts[columns - 1]! + span + 1 - left)
  const result = zeroed(1, columns * COLUMN_BYTES)
  for (let column = 0; column < columns; column++) blendColumn(source, firsts[column]! - left, weights, span, result, column)
  return result
}

/** The greatest distance from the background, negative for dark ink. The top and bottom rows may hold other lines, and are left out. */
function signedContrast(values: Float32Array): number {
  let contrast = LEAST_CONTRAST
  let polarity = 0
  for (let column = 0; column < values.length; column += COLUMN_BYTES) {
    for (let at = column + 10; at < column + COLUMN_BYTES - 8; at += 2) {
      polarity += values[at]!
      if (values[at + 1]! > contrast) contrast = values[at + 1]!
    }
  }
  return contrast * (polarity < 0 ? -1 : 1)
}

function toBytes(values: Float32Array, contrast: number): Uint8Array {
  const gain = 127 / contrast
  const stepsPerLevel = DISTANCE_STEPS / Math.abs(contrast)
  const crop = new Uint8Array(values.length)
  for (let at = 0; at < values.length; at += 2) {
    crop[at] = Math.max(1, Math.min(255, (128.5 + gain * values[at]!) | 0))
    crop[at + 1] = DISTANCE[Math.min(DISTANCE_STEPS, (values[at + 1]! * stepsPerLevel) | 0)]!
  }
  return crop
}

/** The reader's view of a stretch, column by column: one size, one polarity and full contrast, whatever the theme. */
export function cropStretch(image: Raster, stretch: Stretch): Uint8Array {
  const values = resample(image, stretch)
  return toBytes(values, signedContrast(values))
}
