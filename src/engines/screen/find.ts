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

/** Averages the diagonal of each square, which is as good as its whole area for text that large. */
export function reduce({ data, width, height }: Raster): Raster {
  const small = { width: Math.floor(width / REDUCTION), height: Math.floor(height / REDUCTION) }
  const pixels = new Uint8Array(small.width * small.height * 3)
  const diagonal = (width + 1) * 3
  const view = new DataView(data.buffer, data.byteOffset, data.length)
  for (let y = 0, out = 0; y < small.height; y++) {
    for (let x = 0, at = y * REDUCTION * width * 3; x < small.width; x++, at += REDUCTION * 3) {
      // The last is read from a byte earlier, to stay inside the image. Red and blue are then summed together.
      const a = view.getInt32(at, true)
      const b = view.getInt32(at + diagonal, true)
      const c = view.getInt32(at + 2 * diagonal, true)
      const d = view.getInt32(at + 3 * diagonal - 1, true) >> 8
      const outer = (a & 0xff00ff) + (b & 0xff00ff) + (c & 0xff00ff) + (d & 0xff00ff)
      pixels[out++] = outer >> 2
      pixels[out++] = ((a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00)) >> 10
      pixels[out++] = outer >> 18
    }
  }
  return { data: pixels, ...small }
}

const enlarge = ({ left, right, middle, slope, size }: Stretch): Stretch =>
  ({ left: left * REDUCTION, right: right * REDUCTION, middle: middle * REDUCTION, slope, size: size * REDUCTION })

/** Everything that may be a line of text. Some may overlap. Retina images are not halved first, because that loses faint text. */
export async function findStretches(finder: InferenceSession, image: Raster, signal: AbortSignal): Promise<Stretch[]> {
  if (Math.min(image.width, image.height) < SMALLEST_HEADLINE) return findInBands(finder, image, signal)
  const large = (await findStretches(finder, reduce(image), signal)).map(enlarge)
  const own = await findInBands(finder, image, signal)
  return [...own.filter(({ size }) => size <= LARGEST_SIZE), ...large.filter(({ size }) => size >= SMALLEST_HEADLINE)]
}
