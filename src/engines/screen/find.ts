import type { Raster } from '../../page.ts'
import type { Stretch } from './crop.ts'
import { CELL_HEIGHT } from './edges.ts'
import { countPieces, type Threads } from './threads.ts'
import { traceStretches } from './trace.ts'

// Bands share out the work, and keep memory flat. Each sees enough beyond its ends to judge the largest text whole.
const [LEAST_BAND, MOST_BAND] = [128, 512]
const BAND_OVERLAP = 32
/** Larger text is found in a reduced copy. The two ranges overlap, and the better reading wins. */
const LARGEST_SIZE = 60
export const REDUCTION = 4
const SMALLEST_HEADLINE = 44

async function findInBands(threads: Threads, image: Raster, signal: AbortSignal): Promise<Stretch[]> {
  const count = countPieces(image.height, LEAST_BAND, MOST_BAND)
  const seam = (index: number): number => CELL_HEIGHT * Math.round((index * image.height) / count / CELL_HEIGHT)
  return traceStretches(await Promise.all(Array.from({ length: count }, (_, index) => {
    const [start, end] = [index === 0 ? -Infinity : seam(index), index === count - 1 ? Infinity : seam(index + 1)]
    const top = Math.max(0, start - BAND_OVERLAP)
    return threads.run('sight', image, [top, Math.min(image.height, end + BAND_OVERLAP)], { top, start, end }, signal)
  })))
}

function reduceRow(view: DataView, start: number, diagonal: number, pixels: Uint8Array, first: number, end: number): void {
  for (let out = first, at = start; out < end; at += REDUCTION * 3) {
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

/** Averages the diagonal of each square, which is as good as its whole area for text that large. */
export function reduce({ data, width, height }: Raster): Raster {
  const small = { width: Math.floor(width / REDUCTION), height: Math.floor(height / REDUCTION) }
  const pixels = new Uint8Array(small.width * small.height * 3)
  const view = new DataView(data.buffer, data.byteOffset, data.length)
  const stride = small.width * 3
  for (let y = 0; y < small.height; y++) reduceRow(view, y * REDUCTION * width * 3, (width + 1) * 3, pixels, y * stride, (y + 1) * stride)
  return { data: pixels, ...small }
}

const enlarge = ({ left, right, middle, slope, size }: Stretch): Stretch =>
  ({ left: left * REDUCTION, right: right * REDUCTION, middle: middle * REDUCTION, slope, size: size * REDUCTION })

/** Everything that may be a line of text. Some may overlap. Retina images are not halved first, because that loses faint text. */
export async function findStretches(threads: Threads, image: Raster, signal: AbortSignal): Promise<Stretch[]> {
  if (Math.min(image.width, image.height) < SMALLEST_HEADLINE) return findInBands(threads, image, signal)
  const [own, reduced] = await Promise.all([findInBands(threads, image, signal), findStretches(threads, reduce(image), signal)])
  return [...own.filter(({ size }) => size <= LARGEST_SIZE), ...reduced.map(enlarge).filter(({ size }) => size >= SMALLEST_HEADLINE)]
}
