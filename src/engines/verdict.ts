// How good a read is, and how two reads of one image become one. Pure.

import { quantile, sum } from '../numbers.ts'
import type { Box, Line } from '../page.ts'
import type { Recognition } from './engine.ts'
import { cluster, coincide } from './geometry.ts'
import { substance, weightedMean } from './lines.ts'
import type { EngineName } from './options.ts'

/** A line, with how far the chain believes it, from 0 to 1. */
export interface Claim extends Line {
  engine: EngineName
  trust: number
  /** The engine does not vouch for it, so the next one is asked. */
  isDoubted: boolean
}

export interface Attempt {
  claims: Claim[]
  unread: Box[]
  /** Degrees clockwise by which the image was turned. */
  turn: number
}

const DOUBTED = 0.7
/** Under this, about a character in four is wrong. */
const ILLEGIBLE = 0.55
/** Under this a line is a guess, and is reported as unread rather than passed on. */
const GUESSED = 0.3
/** The systems' engines give no confidence, or one that says little: wrong text can score 1, and right Chinese 0.3. */
const SYSTEM_TRUST = 0.85
const PHOTO_DISCOUNT = 0.1

const isSystem = (engine: EngineName): boolean => engine === 'vision' || engine === 'windows'

export function toAttempt(engine: EngineName, { lines, unread = [], photoLike }: Recognition, turn: number): Attempt {
  const photographed = new Set(photoLike)
  const claims = lines.map((line): Claim => {
    if (isSystem(engine)) {
      const isDoubted = (line.confidence ?? 1) < 0.5
      return { ...line, engine, trust: isDoubted ? DOUBTED : SYSTEM_TRUST, isDoubted }
    }
    // The screen engine averages over characters and tesseract over words, so the same read scores higher in the first.
    const confidence = 1 - (1 - (line.confidence ?? 1)) * (engine === 'screen' ? 2 : 1)
    const isPhoto = photographed.has(line)
    return { ...line, engine, trust: confidence - (isPhoto ? PHOTO_DISCOUNT : 0), isDoubted: isPhoto || confidence < DOUBTED }
  })
  return { claims, unread, turn }
}

/** Roughly the number of characters that fit in a box, whichever way they run. */
const capacity = ({ width, height }: Box): number => Math.max(width, height) / Math.max(1, Math.min(width, height))

function shareUnreadOr({ claims, unread }: Attempt, isBad: (claim: Claim) => boolean): number {
  const [missed, total] = [sum(unread.map(capacity)), sum(claims.map(claim => capacity(claim.box)))]
  return missed + total === 0 ? 1 : (missed + sum(claims.filter(isBad).map(claim => capacity(claim.box)))) / (missed + total)
}

/** The share of an attempt's text that is doubted or unread. A blank one is all doubt: the text may be turned, or a photo. */
export const doubt = (attempt: Attempt): number => shareUnreadOr(attempt, claim => claim.isDoubted)

/** Whether the image may be turned. Letters on their side can also pass for a column of lone characters. */
export function mayBeTurned(attempt: Attempt): boolean {
  return shareUnreadOr(attempt, claim => claim.trust < ILLEGIBLE) > 0.4 || attempt.claims.every(({ text }) => substance(text) < 3)
}

/** Whether the lines slope by more than the screen engine follows, which is about four degrees. It may not notice its mistakes. */
export function isSteep({ claims }: Attempt): boolean {
  const slopes = claims.flatMap(({ engine, words = [] }) => {
    if (engine !== 'screen' || words.length < 2) return []
    const [first, last] = [words[0]!.box, words.at(-1)!.box]
    return Math.abs(last.y - first.y) / Math.max(1, last.x + last.width / 2 - first.x - first.width / 2)
  })
  return quantile(slopes, 0.5) > 0.07
}

/** How much believable text an attempt holds. */
export function merit({ claims }: Attempt): number {
  return sum(claims.map(({ text, trust }) => substance(text) * Math.max(0, trust - 0.4)))
}

const trustOf = (claims: Claim[]): number => weightedMean(claims, claim => claim.trust)
const textOf = (claims: Claim[]): string => claims.map(claim => claim.text).join('')
const hasOtherScript = (claims: Claim[]): boolean =>
  /(?![\p{Script=Latin}\p{Script=Han}\p{Script=Common}])\p{L}/u.test(textOf(claims))
/** What Cyrillic and Greek become in an engine that has only Latin. */
const isLookalike = (claims: Claim[]): boolean => !/(?![ABCEHKMOPTXYabcehkmnoprtuxy])\p{L}/u.test(textOf(claims))

/** The share of a text's letters that have an exact Cyrillic twin. */
function shareOfTwins(text: string): number {
  return (text.match(/[ABCEHKMOPTXaceopxy]/g)?.length ?? 0) / (text.match(/\p{L}/gu)?.length ?? 1)
}

/** Improve `earlier` with a later engine's read of the same image, place by place. */
export function merge(earlier: Attempt, later: Attempt): Attempt {
  if (earlier.claims.length + earlier.unread.length === 0) return later
  const knowsScript = hasOtherScript(later.claims)
  const all = [
    ...earlier.claims.map(claim => ({ box: claim.box, old: [claim], fresh: [], unread: [] })),
    ...earlier.unread.map(box => ({ box, old: [], fresh: [], unread: [box] })),
    ...later.claims.map(claim => ({ box: claim.box, old: [], fresh: [claim], unread: [] })),
  ] as { box: Box; old: Claim[]; fresh: Claim[]; unread: Box[] }[]

  const merged: Attempt = { claims: [], unread: [], turn: earlier.turn }
  for (const place of cluster(
    all,
    ({ box }) => box,
    box => box,
    (a, b) => coincide(a.box, b.box),
  )) {
    const [old, fresh, unread] = [
      place.flatMap(each => each.old),
      place.flatMap(each => each.fresh),
      place.flatMap(each => each.unread),
    ]
    let isBetter: boolean
    if (fresh.length === 0) isBetter = false
    // An engine that lacks a script still answers it, so overruling "unread" takes that script, or near certainty.
    else if (unread.length > 0) isBetter = knowsScript || (trustOf(fresh) >= 0.9 && !isLookalike(fresh))
    else if (old.length === 0) isBetter = trustOf(fresh) >= 0.8 && substance(textOf(fresh)) > 2
    else if (hasOtherScript(fresh) && isLookalike(old)) isBetter = trustOf(fresh) >= 0.8
    else if (!old.some(claim => claim.isDoubted) && !hasOtherScript(fresh)) isBetter = false
    else isBetter = trustOf(fresh) > trustOf(old) && substance(textOf(fresh)) > substance(textOf(old)) / 2
    merged.claims.push(...(isBetter ? fresh : old))
    if (!isBetter) merged.unread.push(...unread)
  }
  // Where the earlier engine saw only a speck or two, the later one's word that there is text still counts.
  if (merit(merged) < 1 && merged.unread.length === 0) merged.unread = withoutGuesses(later).unread
  return merged
}

/** Withdraw what is more likely wrong than right: guesses, specks in a picture, and stray words of an unread script. */
export function withoutGuesses(attempt: Attempt): Attempt {
  const hasText = attempt.claims.some(({ text, trust }) => substance(text) > 2 && trust >= ILLEGIBLE)
  const isForeignPage = attempt.unread.length > 0 && shareUnreadOr(attempt, () => false) > 0.3
  const isSpeckled = attempt.claims.length > 3 && trustOf(attempt.claims) < 0.8
  // Where nearly all that was seen is stray punctuation, the odd unread patch is more of the same texture.
  const specks = attempt.claims.filter(({ text }) => substance(text) < Math.max(2, text.length / 2)).length
  if (!hasText && isSpeckled && specks > (attempt.claims.length + attempt.unread.length) * 0.75) {
    return { claims: [], unread: [], turn: attempt.turn }
  }

  function isGuess({ text, trust, box }: Claim): boolean {
    if (!hasText) return isSpeckled || trust < (substance(text) > 0 ? 0.8 : 0.95)
    if (trust < (isForeignPage ? 0.85 : GUESSED)) return true
    const around = { ...box, x: box.x - box.height * 2, width: box.width + box.height * 4 }
    const isBesideUnread = attempt.unread.some(other => coincide(other, around))
    return isForeignPage && isBesideUnread
      ? shareOfTwins(text) > 0.7
      : (isForeignPage || isBesideUnread) && shareOfTwins(text) === 1
  }
  const guesses = new Set(attempt.claims.filter(isGuess))
  const claims = attempt.claims.filter(claim => !guesses.has(claim))
  const unread = [...attempt.unread, ...[...guesses].filter(({ text }) => substance(text) > 3).map(claim => claim.box)]
  // Among good text, an unread mark or two is an icon.
  const isStray = hasText && unread.length < 4 && unread.every(box => box.width < box.height * 1.8 && box.height < box.width * 3)
  return { claims, unread: isStray ? [] : unread, turn: attempt.turn }
}
