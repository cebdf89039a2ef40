import { isWide } from '../../page.ts'
import type { Glyph } from './transcribe.ts'

/** In many fonts these differ by a pixel or not at all, so the rest of the word has a say. */
const LOOKALIKES = ['O0o', 'Il1|', 'S5s', 'B8&', 'Z2z', 'Cc', 'Vv', 'Ww', 'Xx', 'Pp', ',，', ';；', ':：', '(（', ')）', '!！', '?？', '~～']

const MOST_ODD = 40
const CONTEXT = 16

export const hasLookalikeRival = ({ text, rival }: Glyph): boolean => LOOKALIKES.some(group => group.includes(text) && group.includes(rival))

function kindOf(character = ''): string {
  if (/\p{Lu}/u.test(character)) return 'A'
  if (/\p{Ll}/u.test(character)) return 'a'
  return /\d/.test(character) ? '0' : ' '
}

/** How much rarer a character is between these two parts of a word than one that fits. */
function oddity(before: string, character: string, after: string): number {
  if (isWide(character)) return [...before + after].some(isWide) ? 1 : 8
  const run = /[a-z\d]*$/i.exec(before)![0] + /^[a-z\d]*/i.exec(after)![0]
  if (/^(?=.*\d)(?=.*[a-f])[\da-f]{5,}$/.test(run)) return /[\da-f]/.test(character) ? 1 : 8
  // Many sans-serif fonts draw I and l alike, but English has no lone l, and none before these consonants at a word's start.
  if (character === 'l' && /(^|[^aeiourwl])$/i.test(before) && (/^([cdfgmnprst][a-z]{2}|ds?\b)/.test(after) || before + after === '')) return MOST_ODD
  // In a query string, the next name follows an ampersand.
  if (character === '8' && before.includes('=') && /^[a-z_]\w*=/i.test(after)) return MOST_ODD
  if (character === '0' && /[A-Z]{3}$/.test(before) && !/^\d/.test(after)) return 8
  const pattern = kindOf(before.at(-1)) + kindOf(character) + kindOf(after[0])
  if (/a0a|A0A|AaA|0[Aa]0|0Aa|0a[aA]/.test(pattern)) return 8
  if (/ 0[Aa]|Aa | aA|aA |AAa/.test(pattern)) return 4
  return /[Aa]0 |A0a|0[Aa] /.test(pattern) ? 2 : 1
}

/** Swaps a character for its rival where the reader was torn, and only the rival suits the word. */
export function settleLookalikes(word: Glyph[]): Glyph[] {
  return word.map((glyph, index) => {
    const { text, chance, rival, rivalChance } = glyph
    if (rivalChance < chance / MOST_ODD || !hasLookalikeRival(glyph)) return glyph
    const [before, after] = [word.slice(Math.max(0, index - CONTEXT), index), word.slice(index + 1, index + 1 + CONTEXT)].map(part => part.map(each => each.text).join('')) as [string, string]
    const [own, other] = [chance / oddity(before, text, after), rivalChance / oddity(before, rival, after)]
    return { ...glyph, text: other > own ? rival : text, chance: ((chance + rivalChance) * Math.max(own, other)) / (own + other) }
  })
}

/** At the end of a line, full-width punctuation has no width to show. With no Chinese on the line, it is the plain kind. */
export function withPlainEnd(line: Glyph[]): Glyph[] {
  const last = line.at(-1)!
  const text = last.text.normalize('NFKC')
  const isPlain = isWide(last.text) && text !== last.text && !line.slice(0, -1).some(glyph => isWide(glyph.text))
  return isPlain ? line.with(-1, { ...last, text, chance: last.chance + (last.rival === text ? last.rivalChance : 0), rivalChance: 0 }) : line
}
