import type { Raster } from '../../page.ts'

/** One byte a pixel: 1 on an outline, else 0. */
export interface EdgeMap {
  data: Uint8Array
  width: number
  height: number
}

const CELL = 8
/** Below the contrast of placeholder text, and above that of banding and soft shadows. */
const FAINTEST_EDGE = 16
/** JPEG ringing, and faint rules beside text, stay under this share of the strongest step nearby. */
const SHARE_OF_STRONGEST = 0.3
const TIMES_NOISE = 3
const RULE_LENGTH = 16

/** Make straight, even strokes as strong as can be, so that a faint grid stays in one piece where it passes dark text. */
function strengthenRules(steps: Uint8Array, width: number): void {
  const evenLength = (start: number, stride: number): number => {
    let length = 1
    while (Math.abs(steps[start + length * stride]! - steps[start]!) <= 4) length++
    return length
  }
  for (let i = 0; i < steps.length; i++) {
    if (steps[i] === 0 || steps[i]! > 255 * SHARE_OF_STRONGEST) continue
    const [across, down] = [evenLength(i, 1), evenLength(i, width)]
    if (across >= RULE_LENGTH) steps.fill(255, i, i + across)
    if (down >= RULE_LENGTH) for (let row = 0; row < down; row++) steps[i + row * width] = 255
  }
}

/** Where the colour steps, in any channel and either direction, so that hue and polarity do not matter. */
export function findEdges({ data, width, height }: Raster): EdgeMap {
  const steps = new Uint8Array(width * height)
  const columns = Math.ceil(width / CELL) + 2
  const strongest = new Uint8Array(columns * (Math.ceil(height / CELL) + 2))
  const histogram = new Uint32Array(256)
  const stepBetween = (a: number, b: number): number =>
    Math.max(Math.abs(data[a]! - data[b]!), Math.abs(data[a + 1]! - data[b + 1]!), Math.abs(data[a + 2]! - data[b + 2]!))

  for (let y = 0, i = 0; y < height; y++) {
    const cellRow = (Math.floor(y / CELL) + 1) * columns + 1
    const below = y + 1 < height ? width * 3 : 0
    for (let x = 0; x < width; x++, i++) {
      const step = Math.max(stepBetween(i * 3, i * 3 + (x + 1 < width ? 3 : 0)), stepBetween(i * 3, i * 3 + below))
      histogram[step]!++
      if (step < FAINTEST_EDGE) continue
      steps[i] = step
      const cell = cellRow + Math.floor(x / CELL)
      if (step > strongest[cell]!) strongest[cell] = step
    }
  }

  // Even a tight crop of text is one third background, so that quantile measures the grain.
  let noise = 0
  for (let count = histogram[0]!; count < steps.length / 3; count += histogram[noise]!) noise++
  const floor = Math.max(FAINTEST_EDGE, noise * TIMES_NOISE)

  strengthenRules(steps, width)
  const thresholds = strongest.map((own, cell) => {
    if (own === 0) return 255
    let nearby = own
    for (const row of [cell - columns, cell, cell + columns])
      nearby = Math.max(nearby, strongest[row - 1]!, strongest[row]!, strongest[row + 1]!)
    return Math.min(255, Math.max(floor, nearby * SHARE_OF_STRONGEST))
  })
  for (let y = 0, i = 0; y < height; y++) {
    const cellRow = (Math.floor(y / CELL) + 1) * columns + 1
    for (let x = 0; x < width; x++, i++) {
      if (steps[i]) steps[i] = steps[i]! >= thresholds[cellRow + Math.floor(x / CELL)]! ? 1 : 0
    }
  }
  return { data: steps, width, height }
}
