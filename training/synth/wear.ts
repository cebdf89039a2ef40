// What happens to a screenshot on its way to us: cropping, scaling, compression, or being photographed.
import sharp, { type Sharp } from 'sharp'
import { reduce, REDUCTION } from '../../src/engines/screen/find.ts'
import { open } from '../../src/image/transform.ts'
import type { Raster } from '../../src/page.ts'
import { FOREIGN } from './alphabet.ts'
import type { Page } from './page.ts'
import type { Random } from './random.ts'

/** Applies `pipeline` to the picture, and `move` to the truth. */
async function transform(page: Page, pipeline: Sharp, move?: (x: number, y: number) => [number, number], scale = 1): Promise<Page> {
  const { data, info } = await pipeline.removeAlpha().raw().toBuffer({ resolveWithObject: true })
  const image = { data, width: info.width, height: info.height }
  if (!move) return { ...page, image }
  const rows = page.rows.map(row => row.map(mark => {
    const [[a, aY], [b, bY]] = [move(mark.left, mark.middle), move(mark.right, mark.middle)]
    return { ...mark, left: Math.min(a, b), right: Math.max(a, b), middle: (aY + bY) / 2, size: mark.size * scale }
  }))
  const decoys = page.decoys.map(box => {
    const [x, y] = move(box.x + box.width / 2, box.y + box.height / 2)
    const [width, height] = [box.width * scale, box.height * scale]
    return { x: x - width / 2, y: y - height / 2, width, height }
  })
  return { image, rows, decoys }
}

function resize(page: Page, random: Random, factor: number): Promise<Page> {
  const { width, height } = page.image
  const stretch = random.chance(0.4) ? random.scaled(0.86, 1.14) : 1
  const [newWidth, newHeight] = [Math.round(width * factor * stretch), Math.round(height * factor)]
  const kernel = factor > 1 && random.chance(0.1) ? 'nearest' : random.pick(['linear', 'cubic', 'lanczos3', 'mitchell'] as const)
  const pipeline = open(page.image).resize(newWidth, newHeight, { fit: 'fill', kernel })
  return transform(page, pipeline, (x, y) => [(x * newWidth) / width, (y * newHeight) / height], factor)
}

function skew(page: Page, random: Random): Promise<Page> {
  const { width, height, data } = page.image
  const degrees = random.normal(2.5)
  const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)]
  const pipeline = open(page.image).rotate(degrees, { background: { r: data[0]!, g: data[1]!, b: data[2]! } })
  return transform(page, pipeline, (x, y) => [x * cos - y * sin + Math.max(0, height * sin), x * sin + y * cos + Math.max(0, -width * sin)])
}

async function turnOver(page: Page): Promise<Page> {
  const { width, height } = page.image
  const turned = await transform(page, open(page.image).rotate(180), (x, y) => [width - x, height - y])
  return { ...turned, rows: turned.rows.map(row => row.toReversed().map(mark => ({ ...mark, label: FOREIGN }))) }
}

/** Cuts out a few lines with almost no margin, or trims the edges through whatever is there. */
function cut(page: Page, random: Random): Promise<Page> | Page {
  const { width, height } = page.image
  const row = random.pick(page.rows.filter(marks => marks.length > 0))
  if (!row) return page
  const [first, last] = [row[0]!, row.at(-1)!]
  const margin = (): number => first.size * random.between(0, 0.5)
  const edges = random.chance(0.4)
    ? [first.left - margin(), first.middle - 0.45 * first.size - margin(), last.right + margin(), first.middle + first.size * random.pick([0.6, 0.6, 2]) + margin()]
    : [random.between(0, 30), random.between(0, 30), width - random.between(0, 30), height - random.between(0, 30)]
  const [left, top, right, bottom] = edges.map((edge, index) => Math.round(Math.min(index % 2 ? height : width, Math.max(0, edge)))) as [number, number, number, number]
  if (right - left < 8 || bottom - top < 8) return page
  return transform(page, open(page.image).extract({ left, top, width: right - left, height: bottom - top }), (x, y) => [x - left, y - top])
}

async function photograph(page: Page, random: Random, size: number): Promise<Page> {
  const blurred = await transform(page, open(page.image).blur(Math.max(0.3, size * random.between(0.01, 0.05))))
  const { data, width } = blurred.image
  const [grain, shade, wavelength] = [random.between(3, 28), random.between(0, 0.35), random.scaled(20, 200)]
  for (let at = 0; at < data.length; at += 3) {
    const light = 1 - shade * Math.abs(((((at / 3) % width) + at / 3 / width) / wavelength) % 2 - 1)
    const noise = (random.next() - 0.5) * grain
    for (let channel = at; channel < at + 3; channel++) data[channel] = Math.min(255, Math.max(0, data[channel]! * light + noise))
  }
  return { ...blurred, rows: blurred.rows.map(row => row.map(mark => ({ ...mark, offScreen: true }))) }
}

/** The page as the engine sees it when it looks for headlines. */
export function reduced(page: Page): Promise<Page> {
  return transform(page, open(reduce(page.image)), (x, y) => [x / REDUCTION, y / REDUCTION], 1 / REDUCTION)
}

/** Systems blend text with different gammas, which makes strokes thinner or bolder. */
function regamma({ data }: Raster, gamma: number): void {
  const curve = Uint8Array.from({ length: 256 }, (_, level) => 0.5 + 255 * (level / 255) ** gamma)
  for (let at = 0; at < data.length; at++) data[at] = curve[data[at]!]!
}

export async function wear(clean: Page, random: Random, size: number, smallest: number): Promise<Page> {
  let page = clean
  if (random.chance(0.35)) regamma(page.image, random.scaled(0.6, 1.6))
  const factor = random.chance(0.28) ? Math.max(smallest / size, random.scaled(0.5, size < 20 ? 1.7 : 1.1)) : 1
  if (factor !== 1) page = await resize(page, random, factor)
  const finalSize = size * factor
  const photographed = finalSize > 14 && random.chance(0.07)
  if (random.chance(photographed ? 0.6 : 0.02)) page = await skew(page, random)
  if (photographed) page = await photograph(page, random, finalSize)
  if (random.chance(0.015)) page = await turnOver(page)
  else if (random.chance(0.15)) page = await cut(page, random)
  if (random.chance(0.2)) {
    const quality = random.integer(finalSize < 13 ? 60 : 35, 92)
    const jpeg = await open(page.image).jpeg({ quality, chromaSubsampling: random.pick(['4:2:0', '4:2:0', '4:4:4']), optimiseCoding: false }).toBuffer()
    page = await transform(page, sharp(jpeg))
  } else if (random.chance(0.02)) {
    page = await transform(page, sharp(await open(page.image).png({ colours: random.pick([16, 256]), effort: 1, compressionLevel: 0 }).toBuffer()))
  }
  return page
}
