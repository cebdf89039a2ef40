import { Tensor } from 'onnxruntime-web'
import type { Raster } from '../../page.ts'
import { type Candidate, chooseInContext } from './chinese.ts'
import { COLUMN_BYTES, CROP_HEIGHT, CROP_TEXT_SIZE, cropColumns, cropStretch, SEPARATOR_COLUMNS, type Stretch } from './crop.ts'
import { findMarks } from './marks.ts'
import type { Networks } from './networks.ts'

/** The label, among the narrow characters, that sends a glyph on to the Chinese classifier. */
export const HAN = '字'

export interface Glyph {
  text: string
  x: number
  /** The chance that it is this character, and only one. */
  chance: number
  /** The next most likely character, and its chance. */
  rival: string
  rivalChance: number
  /** The chance that a space comes before it. */
  spaced: number
  /** The chance that it is handwritten or photographed. */
  offScreen: number
  /** The chance that it is in another script, or upside down. */
  foreign: number
}

export interface Transcript {
  stretch: Stretch
  glyphs: Glyph[]
}

/** In ems. */
const MARGIN = 0.48
/** The reader gives one set of features for this many columns. */
const FRAME = 4

function withMargin(stretch: Stretch): Stretch {
  const margin = MARGIN * stretch.size
  return { ...stretch, left: stretch.left - margin, right: stretch.right + margin, middle: stretch.middle - margin * stretch.slope }
}

/** Reads crops laid end to end, so that short ones cost no padding and no call of their own. */
export async function transcribe({ reader, narrow, wide, alphabet, pairs }: Networks, image: Raster, stretches: Stretch[]): Promise<Glyph[][]> {
  let length = SEPARATOR_COLUMNS
  const pieces = stretches.map(stretch => {
    const area = withMargin(stretch)
    const start = length
    length += cropColumns(area) + SEPARATOR_COLUMNS
    return { area, start, end: length - SEPARATOR_COLUMNS }
  })
  length = Math.ceil(length / FRAME) * FRAME
  const ribbon = new Uint8Array(length * COLUMN_BYTES)
  for (const { area, start } of pieces) ribbon.set(cropStretch(image, area), start * COLUMN_BYTES)
  const { features, density } = await reader.run({ pixels: new Tensor('uint8', ribbon, [length, CROP_HEIGHT, 2]) })

  const marksOfPieces = pieces.map(({ start, end }) => findMarks(density!.data as Float32Array, start, end))
  const columns = Int32Array.from(marksOfPieces.flat(), mark => mark.column)
  if (columns.length === 0) return stretches.map(() => [])
  const named = await narrow.run({ features: features!, columns: new Tensor('int32', columns) })
  const [labels, chances, flags] = [Array.from(named.label!.data as BigInt64Array, Number), named.chance!.data as Float32Array, named.flags!.data as Float32Array]
  const texts = Array.from(columns, (_, index) => alphabet.narrow[labels[2 * index]!]!)

  const chinese = texts.flatMap((text, index) => (text === HAN ? index : []))
  if (chinese.length > 0) {
    const { label, chance } = await wide.run({ features: features!, columns: new Tensor('int32', Int32Array.from(chinese, index => columns[index]!)) })
    const count = label!.dims[1]!
    const candidates = new Map(chinese.map((index, place) => [index, Array.from({ length: count }, (_, rank): Candidate =>
      ({ label: Number(label!.data[place * count + rank]), chance: chance!.data[place * count + rank] as number }))]))
    const beside = (index: number, other: number): Candidate[] | undefined =>
      Math.abs(columns[index]! - columns[other]!) < 1.5 * CROP_TEXT_SIZE ? candidates.get(other) : undefined
    for (const [index, own] of candidates) {
      const best = chooseInContext(pairs, own, beside(index, index - 1), beside(index, index + 1))
      texts[index] = alphabet.wide[best.label]!
      chances[2 * index]! *= best.chance
    }
  }

  let index = -1
  return pieces.map(({ area, start }, piece) =>
    marksOfPieces[piece]!.map(({ column, certainty }) => ({
      text: texts[++index]!,
      x: area.left + ((column - start) * area.size) / CROP_TEXT_SIZE,
      chance: chances[2 * index]! * certainty,
      rival: alphabet.narrow[labels[2 * index + 1]!]!,
      rivalChance: chances[2 * index + 1]! * certainty,
      spaced: flags[3 * index]!,
      offScreen: flags[3 * index + 1]!,
      foreign: flags[3 * index + 2]!,
    })))
}
