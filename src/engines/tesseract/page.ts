import { encodeGrey, resize } from '../../image/transform.ts'
import { quantile } from '../../numbers.ts'
import type { Line, Raster } from '../../page.ts'
import { EngineUnavailable, type Recognition } from '../engine.ts'
import { grow } from '../geometry.ts'
import { type Ink, liftRegion, liftRow } from '../ink/lift.ts'
import { findMarks } from '../ink/marks.ts'
import { findRows, isOneLine, isSurelyText, looksLikeText, type Row } from '../ink/rows.ts'
import type { Language } from '../languages.ts'
import { placeLine } from '../lines.ts'
import { readInBands } from '../tiles.ts'
import { withCentres } from './centres.ts'
import { confidenceOf, type RowReading, sift, weakestWord } from './sift.ts'

export interface Model {
  language: Language
  recognise(image: Buffer, psm: number): Promise<Line[]>
}

type ClearRow = Omit<RowReading, 'lines'>

interface Candidate extends RowReading {
  model: Model
}

const PSM = { auto: 3, block: 6, line: 7, rawLine: 13 }
/** Character heights in pixels. Tesseract's mistakes differ between the two, so a doubtful row is read at both. */
const [TEXT_SIZE, SECOND_TEXT_SIZE] = [22, 32]
const MARGIN = 10
const SAMPLE_ROWS = 8
/** Leptonica's limit is 32767. */
const MAX_WIDTH = 30_000
const BAND_PIXELS = 8e6
/** More than this, in an image that is not a long strip, is a photo or a dense display, and loses nothing by shrinking. */
const MAX_PIXELS = 16e6

async function recognise(model: Model, { data, box }: Ink, wantedScale: number, psm: number): Promise<Line[]> {
  const scale = Math.min(wantedScale, MAX_WIDTH / box.width)
  const lines = await model.recognise(await encodeGrey(data, box.width, box.height, scale, MARGIN), psm)
  return lines.map(line => placeLine(line, 1 / scale, { x: box.x - MARGIN / scale, y: box.y - MARGIN / scale }))
}

async function readRow(model: Model, ink: Ink, row: Row, textSize: number): Promise<Line[]> {
  const scale = textSize / row.size
  // Lines that touch each other come as one tall row.
  if (!isOneLine(row)) return recognise(model, ink, scale, PSM.block)
  const lines = await recognise(model, ink, scale, PSM.line)
  return (lines.length > 0 ? lines : await recognise(model, ink, scale, PSM.rawLine)).map(line => withCentres(line, row.marks))
}

/** Read with the first language, and then with each other one where that left doubt. */
async function readRows(raster: Raster, rows: ClearRow[], [first, ...others]: Model[], signal: AbortSignal): Promise<Candidate[]> {
  const candidates: Candidate[] = []
  for (const { row, clarity } of rows) {
    signal.throwIfAborted()
    candidates.push({ row, clarity, model: first!, lines: await readRow(first!, liftRow(raster, row), row, TEXT_SIZE) })
  }

  async function retry(candidate: Candidate, model: Model, ink: Ink, textSize: number): Promise<void> {
    signal.throwIfAborted()
    const lines = await readRow(model, ink, candidate.row, textSize)
    if (confidenceOf(lines) > confidenceOf(candidate.lines)) Object.assign(candidate, { lines, model })
  }
  const doubtful = (below: number): Candidate[] => candidates.filter(({ lines }) => weakestWord(lines) < below)

  for (const model of others) {
    const retryAll = async (some: Candidate[]): Promise<void> => {
      for (const candidate of some) await retry(candidate, model, liftRow(raster, candidate.row), TEXT_SIZE)
    }
    // English never passes for Chinese, but it does for a language with letters like its own.
    const likely = doubtful(model.language.script.startsWith('Han') ? 0.6 : 0.95).filter(
      ({ row }) => row.box.width > row.size * 0.7,
    )
    try {
      await retryAll(likely)
      if (candidates.some(candidate => candidate.model === model))
        await retryAll(doubtful(0.9).filter(other => !likely.includes(other)))
    } catch (error) {
      if (!(error instanceof EngineUnavailable)) throw error
    }
  }

  for (const candidate of doubtful(0.85).filter(({ lines, clarity }) => clarity > 0.8 || confidenceOf(lines) > 0.4)) {
    const { row, model, clarity } = candidate
    // On an uneven ground, parts of characters may not have been found as marks.
    await retry(
      candidate,
      model,
      clarity < 0.9 ? liftRegion(raster, grow(row.box, row.size / 8)) : liftRow(raster, row),
      SECOND_TEXT_SIZE,
    )
  }
  return candidates
}

/** Start with a sample of the rows. If none can be read, the page is a texture, upside down or in another script. */
async function readByRows(raster: Raster, found: Row[], models: Model[], signal: AbortSignal): Promise<Line[]> {
  const promise = ({ row, clarity }: ClearRow): number => Number(looksLikeText(row)) + Number(isSurelyText(row)) + clarity
  const rows = found
    .map(row => ({ row, clarity: liftRow(raster, row).clarity }))
    .filter(({ row, clarity }) =>
      isOneLine(row) ? clarity >= (looksLikeText(row) ? 0.5 : 0.8) : looksLikeText(row) && clarity >= 0.85,
    )
  const ranked = rows.toSorted((a, b) => promise(b) - promise(a))
  // Spread over the clear rows, because only a part of the page may be legible.
  const stride = Math.max(1, Math.floor(rows.filter(each => promise(each) > 2.9).length / SAMPLE_ROWS))
  const sample = ranked.filter((_, i) => i % stride === 0).slice(0, SAMPLE_ROWS)
  const readings: RowReading[] = await readRows(raster, sample, models, signal)

  const isLegible = readings.some(({ row, lines }) => looksLikeText(row) && confidenceOf(lines) > 0.85)
  const rest = rows.filter(each => !sample.includes(each))
  // A picture with a caption has thousands of specks besides.
  const isTexture = rest.filter(each => promise(each) < 2.8).length > Math.max(100, rows.length * 0.7)
  const worthReading = isLegible ? rest.filter(each => !isTexture || promise(each) >= 2.8) : []
  readings.push(...(await readRows(raster, worthReading, models, signal)))
  if (!isLegible) readings.push(...rest.map(each => ({ ...each, lines: [] })))
  return sift(readings.sort((a, b) => a.row.box.y - b.row.box.y || a.row.box.x - b.row.box.x))
}

/** With any mode but the automatic one, the user has asked for tesseract's own segmentation. */
async function readWithMode(raster: Raster, rows: Row[], models: Model[], psm: number, signal: AbortSignal): Promise<Line[]> {
  const scale = Math.min(
    3,
    TEXT_SIZE /
      quantile(
        rows.flatMap(row => row.marks.map(() => row.size)),
        0.5,
      ),
  )
  const bandHeight = Math.ceil(Math.max(800 / scale, Math.min(8000 / scale, BAND_PIXELS / scale ** 2 / raster.width)))
  const lines = await readInBands(raster, bandHeight, async band => {
    const ink = liftRegion(band, { x: 0, y: 0, width: band.width, height: band.height })
    let best = await recognise(models[0]!, ink, scale, psm)
    for (const model of models.slice(1)) {
      signal.throwIfAborted()
      if (weakestWord(best) > 0.6) break
      const other = await recognise(model, ink, scale, psm)
      if (confidenceOf(other) > confidenceOf(best)) best = other
    }
    return best
  })
  return confidenceOf(lines) > 0.6 ? lines : rows.filter(isSurelyText).map(({ box }) => ({ text: '', box }))
}

/** Text that could not be read comes as a line with no text. */
async function readAtScale(whole: Raster, scale: number, models: Model[], psm: number, signal: AbortSignal): Promise<Line[]> {
  const raster = scale < 1 ? await resize(whole, whole.width * scale, whole.height * scale) : whole
  const lines = await readInBands(raster, Math.ceil(Math.max(raster.width, BAND_PIXELS / raster.width)), async band => {
    const rows = findRows(findMarks(band))
    if (rows.length === 0) return []
    // Modes below 3 detect orientation, which is the chain's work.
    return psm <= PSM.auto ? readByRows(band, rows, models, signal) : readWithMode(band, rows, models, psm, signal)
  })
  return lines.map(line => placeLine(line, 1 / scale, { x: 0, y: 0 }))
}

/**
 * Tesseract expects black print on a white page, and its own layout stage drops much of a screenshot.
 * So rows are found here, and each is given to it alone: black on white, at the size that it reads best.
 */
export async function readPage(raster: Raster, models: Model[], psm: number, signal: AbortSignal): Promise<Recognition> {
  const { width, height } = raster
  const scale = Math.min(1, Math.sqrt(MAX_PIXELS / (width * Math.min(width, height))))
  let found = await readAtScale(raster, scale, models, psm, signal)
  // In a large photo, strokes are too soft to have edges and the grain has too many.
  if (!found.some(line => line.text) && Math.min(width, height) > 700) {
    const smaller = await readAtScale(raster, scale / 3, models, psm, signal)
    if (found.length === 0 || smaller.some(line => line.text)) found = smaller
  }
  return { lines: found.filter(line => line.text), unread: found.filter(line => !line.text).map(line => line.box) }
}
