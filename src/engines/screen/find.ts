import { setImmediate } from 'node:timers/promises'
import { type InferenceSession, Tensor } from 'onnxruntime-web'
import { crop } from '../../image/transform.ts'
import type { Raster } from '../../page.ts'
import type { Stretch } from './crop.ts'
import { CELL_BYTES, findEdges } from './edges.ts'
import { squeeze } from './squeeze.ts'
import { traceStretches } from './trace.ts'

// Bands keep memory flat on long screenshots. Each sees enough beyond its ends to judge the largest text whole.
const BAND_HEIGHT = 768
const BAND_OVERLAP = 48
/** Larger text is found in a reduced copy. The two ranges overlap, and the better reading wins. */
const LARGEST_SIZE = 60
export const REDUCTION = 4
const SMALLEST_HEADLINE = 44
const RETINA_PIXELS = 1_200_000
const RETINA_SIZE = 22
const SMALLEST_HALVED_SIZE = 17

async function findInBands(finder: InferenceSession, image: Raster, signal: AbortSignal): Promise<Stretch[]> {
  const stretches: Stretch[] = []
  const height = Math.ceil(image.height / Math.max(1, Math.round(image.height / BAND_HEIGHT)))
  for (let start = 0; start < image.height; start += height) {
    const top = Math.max(0, start - BAND_OVERLAP)
    const grid = squeeze(findEdges(crop(image, { x: 0, y: top, width: image.width, height: start + height + BAND_OVERLAP - top })))
    const { verdict } = await finder.run({ cells: new Tensor('uint8', grid.cells, [grid.rows, grid.columns, CELL_BYTES]) })
    // A line on the seam is taken from both bands, since their estimates of its middle can fall on either side.
    for (const stretch of traceStretches(verdict!.data as Float32Array, grid)) {
      const middle = stretch.middle + top
      const centre = middle + (stretch.slope * (stretch.right - stretch.left)) / 2
      if (centre > start - 4 && centre < start + height + 4) stretches.push({ ...stretch, middle })
    }
    await setImmediate(undefined, { signal })
  }
  return stretches
}

/** Averages four pixels of each square: all of a small one, or the diagonal, which is as good for text that large. */
export function reduce({ data, width, height }: Raster, factor: 2 | typeof REDUCTION = REDUCTION): Raster {
  const small = { width: Math.floor(width / factor), height: Math.floor(height / factor) }
  const pixels = new Uint8Array(small.width * small.height * 3)
  const diagonal = (width + 1) * 3
  const [second, third, fourth] = factor === 2 ? [3, width * 3, diagonal] : [diagonal, 2 * diagonal, 3 * diagonal]
  const view = new DataView(data.buffer, data.byteOffset, data.length)
  for (let y = 0, out = 0; y < small.height; y++) {
    for (let x = 0, at = y * factor * width * 3; x < small.width; x++, at += factor * 3) {
      // The last is read from a byte earlier, to stay inside the image. Red and blue are then summed together.
      const a = view.getInt32(at, true)
      const b = view.getInt32(at + second, true)
      const c = view.getInt32(at + third, true)
      const d = view.getInt32(at + fourth - 1, true) >> 8
      const outer = (a & 0xff00ff) + (b & 0xff00ff) + (c & 0xff00ff) + (d & 0xff00ff)
      pixels[out++] = outer >> 2
      pixels[out++] = ((a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00)) >> 10
      pixels[out++] = outer >> 18
    }
  }
  return { data: pixels, ...small }
}

const enlarge = ({ left, right, middle, slope, size }: Stretch, factor: number): Stretch =>
  ({ left: left * factor, right: right * factor, middle: middle * factor, slope, size: size * factor })

const isLine = ({ left, right, size }: Stretch): boolean => right - left > 3 * size

/** A Retina screenshot is searched at half size, for a quarter of the work, unless that turns up any small text. */
async function findAtBestScale(finder: InferenceSession, image: Raster, glimpsed: Stretch[], signal: AbortSignal): Promise<Stretch[]> {
  if (image.width * image.height > RETINA_PIXELS && glimpsed.filter(line => isLine(line) && line.size > RETINA_SIZE).length >= 3) {
    const found = (await findInBands(finder, reduce(image, 2), signal)).map(stretch => enlarge(stretch, 2))
    if (!found.some(line => isLine(line) && line.size < SMALLEST_HALVED_SIZE)) return found
  }
  return findInBands(finder, image, signal)
}

/** Everything that may be a line of text. Some may overlap. */
export async function findStretches(finder: InferenceSession, image: Raster, signal: AbortSignal): Promise<Stretch[]> {
  if (Math.min(image.width, image.height) < SMALLEST_HEADLINE) return findInBands(finder, image, signal)
  const glimpsed = (await findStretches(finder, reduce(image), signal)).map(stretch => enlarge(stretch, REDUCTION))
  const own = await findAtBestScale(finder, image, glimpsed, signal)
  return [...own.filter(({ size }) => size <= LARGEST_SIZE), ...glimpsed.filter(({ size }) => size >= SMALLEST_HEADLINE)]
}
