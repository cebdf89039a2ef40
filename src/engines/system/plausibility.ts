import { weightedMean } from '../lines.ts'

/** What an engine makes of a script that it does not know, and people seldom write. */
const ODDITIES = [
  // Letters of two alphabets in one word.
  /\p{Script=Latin}[\p{Script=Cyrillic}\p{Script=Greek}]|[\p{Script=Cyrillic}\p{Script=Greek}]\p{Script=Latin}/u,
  // Capitals with no hump of camel case after them, or after a single small letter.
  /\p{Ll}\p{Lu}\p{Ll}?\p{Lu}\p{Ll}?$|^\p{Lu}{2}\p{Ll}{1,2}\p{Lu}|\p{Lu}\p{Ll}\p{Lu}\p{Ll}?\p{Lu}/u,
  // A digit or a stray sign among letters, in what is neither a hexadecimal number nor a name like utf8Decode.
  /^(?!(?:0x)?[\da-fA-F-]+$).*\p{L}[\d!|¢£¥§©®±¶°¬]\p{Lu}(?!\p{Ll}{2})/u,
]

/** The share of a text, from 0 to 1, that is in words which look like writing. */
export function plausibility(text: string): number {
  const words = text.split(/\s+/).map(word => ({ text: word }))
  return weightedMean(words, word => Number(!ODDITIES.some(oddity => oddity.test(word.text))))
}
