// Small Chinese characters can differ by one blurred stroke. Their neighbours usually settle which is meant.

/** How likely each character is, alone and after another, as costs: minus the logarithm, in steps. */
export interface Pairs {
  /** The first character's index times the size of the alphabet, plus the second's, in rising order. */
  keys: Uint32Array
  pairCosts: Uint8Array
  singleCosts: Uint8Array
}

export interface Candidate {
  label: number
  chance: number
}

export const STEPS_PER_NAT = 16
/** The share of characters taken to follow from nothing, as at the start of a word or in a name. */
const UNRELATED = 0.3
/** The reader already knows something of the language, and what it sees must be able to win. */
const LANGUAGE_WEIGHT = 0.6
const SETTLED = 0.999

export function parsePairs(bytes: Uint8Array, alphabetSize: number): Pairs {
  const count = (bytes.length - alphabetSize) / 5
  if (!Number.isInteger(count) || count <= 0) throw new Error('its length does not fit the alphabet')
  return {
    keys: new Uint32Array(new Uint8Array(bytes.subarray(0, 4 * count)).buffer),
    pairCosts: bytes.subarray(4 * count, 5 * count),
    singleCosts: bytes.subarray(5 * count),
  }
}

const toChance = (cost: number): number => Math.exp(-cost / STEPS_PER_NAT)

function chanceAfter({ keys, pairCosts, singleCosts }: Pairs, first: number, second: number): number {
  const key = first * singleCosts.length + second
  let [low, high] = [0, keys.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (keys[middle]! < key) low = middle + 1
    else high = middle
  }
  return UNRELATED * toChance(singleCosts[second]!) + (keys[low] === key ? (1 - UNRELATED) * toChance(pairCosts[low]!) : 0)
}

/** The best of a glyph's candidates, given those of the Chinese glyphs on either side. */
export function chooseInContext(pairs: Pairs, own: Candidate[], before: Candidate[] = [], after: Candidate[] = []): Candidate {
  if (own[0]!.chance > SETTLED) return own[0]!
  const sum = (candidates: Candidate[], value: (label: number) => number): number =>
    candidates.reduce((total, { label, chance }) => total + chance * value(label), 0)
  const weighed = own.map(({ label, chance }) => {
    const arriving = before.length > 0 ? sum(before, other => chanceAfter(pairs, other, label)) : toChance(pairs.singleCosts[label]!)
    const leaving = after.length > 0 ? sum(after, other => chanceAfter(pairs, label, other)) : 1
    return { label, chance: chance * (arriving * leaving) ** LANGUAGE_WEIGHT }
  })
  const best = weighed.reduce((a, b) => (b.chance > a.chance ? b : a))
  // What the reader gave to none of the candidates stays as doubt.
  return { label: best.label, chance: (best.chance / sum(weighed, () => 1)) * sum(own, () => 1) }
}
