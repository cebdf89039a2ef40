import { crop, rotate } from '../image/transform.ts'
import { quantile } from '../numbers.ts'
import type { Raster } from '../page.ts'
import { findDirections } from './ink/direction.ts'
import { type Attempt, doubt, isSteep, mayBeTurned, merit } from './verdict.ts'

/** Turns are tried on a part of the image no larger than this, so that a long one is not copied three times. */
const SAMPLE_SIDE = 3000
const LEAST_SKEW = 0.7

function sampleOf(raster: Raster, upright?: Attempt): Raster {
  const boxes = upright ? [...upright.unread, ...upright.claims.map(claim => claim.box)] : []
  const start = (length: number, seen: number[]): number =>
    Math.max(0, Math.min(length - SAMPLE_SIDE, (seen.length > 0 ? quantile(seen, 0.5) : length / 2) - SAMPLE_SIDE / 2))
  const [x, y] = [
    start(
      raster.width,
      boxes.map(box => box.x),
    ),
    start(
      raster.height,
      boxes.map(box => box.y),
    ),
  ]
  return crop(raster, { x, y, width: SAMPLE_SIDE, height: SAMPLE_SIDE })
}

const levelling = (skew: number): number => (Math.abs(skew) >= LEAST_SKEW ? -skew : 0)

/** The small turn that levels skewed text, or 0. */
export function findLevellingTurn(raster: Raster): number {
  const { across, down, markArea } = findDirections(sampleOf(raster))
  // In a texture a few marks line up by chance, and their slope means nothing.
  return across.evidence > Math.max(down.evidence * 1.5, markArea / 20) ? levelling(across.skew) : 0
}

/** Read the image turned each way that its shapes allow. Returns `first` unless another way is clearly better. */
export async function tryTurns(
  raster: Raster,
  first: Attempt,
  read: (turned: Raster, turn: number) => Promise<Attempt>,
): Promise<Attempt> {
  const sample = sampleOf(raster, first)
  const isWhole = sample.data.length === raster.data.length
  const { across, down } = findDirections(sample)
  if (across.evidence + down.evidence === 0 && first.claims.length + first.unread.length === 0) return first
  const level = [0, 180].map(turn => turn + levelling(across.skew))
  const sideways = [90, 270].map(turn => turn + levelling(down.skew))
  const likely = [
    ...(down.evidence > across.evidence ? sideways : []),
    ...(across.evidence >= down.evidence / 3 ? level : []),
    ...(down.evidence <= across.evidence && down.evidence >= across.evidence / 3 ? sideways : []),
  ]
  const turns = (mayBeTurned(first) ? likely : level.slice(0, 1)).filter(turn => turn !== first.turn)

  let best: Attempt | undefined
  for (const turn of turns) {
    const attempt = await read(await rotate(sample, turn), turn)
    if (merit(attempt) > (best ? merit(best) : 1)) best = attempt
    // Chinese is half legible any way up, so only a read with no doubt ends the search.
    if (best && doubt(best) === 0 && best.claims.every(claim => claim.trust > 0.9) && merit(best) > 3) break
  }
  if (!best || doubt(best) > doubt(first) || (!isWhole && doubt(best) > 0.5)) return first
  if (!isWhole) best = await read(await rotate(raster, best.turn), best.turn)
  return merit(best) > merit(first) * (isSteep(first) || doubt(best) < doubt(first) / 2 ? 1 : 1.3) ? best : first
}
