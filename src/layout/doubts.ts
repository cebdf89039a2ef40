import { isWide, type Word } from '../page.ts'

/** Below this a token is more likely wrong than right. */
const DOUBTFUL = 0.5
const MOST_LISTED = 8
const LONGEST_LISTED = 40

/** A run of Chinese is one long word, so only the doubtful character and its neighbours are named. */
function doubtsIn({ text, confidence = 1, confidences }: Word): { text: string; confidence: number }[] {
  const characters = [...text]
  if (!confidences || !characters.some(isWide)) return [{ text: characters.slice(0, LONGEST_LISTED).join(''), confidence }]
  return confidences.map((own, index) => ({ text: characters.slice(Math.max(0, index - 1), index + 2).join(''), confidence: own }))
}

/** One note with the least certain tokens, in reading order. */
export function describeDoubts(words: readonly Word[]): string | undefined {
  const doubts = words.filter(({ confidence = 1 }) => confidence < DOUBTFUL).flatMap(doubtsIn).filter(({ confidence }) => confidence < DOUBTFUL)
  const distinct = [...new Map(doubts.map(doubt => [doubt.text, doubt])).values()]
  if (distinct.length === 0) return undefined
  const worst = new Set(distinct.toSorted((a, b) => a.confidence - b.confidence).slice(0, MOST_LISTED))
  const listed = distinct.filter(doubt => worst.has(doubt)).map(({ text }) => JSON.stringify(text)).join(', ')
  return `may be misread: ${listed}${distinct.length > worst.size ? ` and ${distinct.length - worst.size} more` : ''}`
}
