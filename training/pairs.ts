// Counts which Chinese characters follow which. src/engines/screen/chinese.ts reads the result.
import { writeFileSync } from 'node:fs'
import { STEPS_PER_NAT } from '../src/engines/screen/chinese.ts'
import { WIDE } from './synth/alphabet.ts'
import { loadCorpus } from './synth/corpus.ts'

/** Taken off each count, and given to pairs that were never seen. */
const DISCOUNT = 1

export function writePairs(path: string): void {
  const { simplified, traditional, chineseWords, messages } = loadCorpus()
  const indices = new Map(WIDE.map((character, index) => [character, index]))
  const singles = new Float64Array(WIDE.length).fill(3)
  const pairs = new Map<number, number>()
  for (const text of [simplified, traditional, chineseWords, messages.get('zh-cn')!, messages.get('zh-tw')!].flat()) {
    let previous: number | undefined
    for (const character of text) {
      const index = indices.get(character)
      if (index !== undefined) singles[index]!++
      if (index !== undefined && previous !== undefined) {
        const key = previous * WIDE.length + index
        pairs.set(key, (pairs.get(key) ?? 0) + 1)
      }
      previous = index
    }
  }
  const total = singles.reduce((a, b) => a + b)
  const cost = (chance: number): number => Math.min(255, Math.round(-Math.log(chance) * STEPS_PER_NAT))
  const keys = Uint32Array.from([...pairs].filter(([, count]) => count > DISCOUNT), ([key]) => key).sort()
  const pairCosts = Uint8Array.from(keys, key => cost((pairs.get(key)! - DISCOUNT) / singles[Math.floor(key / WIDE.length)]!))
  writeFileSync(path, Buffer.concat([new Uint8Array(keys.buffer), pairCosts, Uint8Array.from(singles, count => cost(count / total))]))
}
