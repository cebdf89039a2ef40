import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { borrowMeasures } from '../../../src/engines/screen/borrow.ts'
import { chooseInContext, parsePairs } from '../../../src/engines/screen/chinese.ts'
import { settleLookalikes, withPlainEnd } from '../../../src/engines/screen/lookalikes.ts'
import { findMarks } from '../../../src/engines/screen/marks.ts'
import { toRecognition } from '../../../src/engines/screen/words.ts'
import { packageFile } from '../../../src/package.ts'

describe('marks', () => {
  it('counts merged humps by their area, and ignores specks', () => {
    const density = Float32Array.from([0, 0.25, 0.5, 0.25, 0, 0, 0.1, 0, 0.25, 0.5, 0.25, 0.25, 0.5, 0.25, 0])
    expect(findMarks(density, 0, density.length).map(mark => mark.column)).toEqual([2.5, 9.5, 12.5])
  })
})

it('takes a doubtful short word for an icon, unless it starts with a clear bracket', () => {
  function read(word, ...chances) {
    const glyphs = [...word].map((text, at) => ({ text, x: 10 * at, chance: chances[at], rival: '?', rivalChance: 0, spaced: 0, offScreen: 0, foreign: 0 }))
    return toRecognition([{ stretch: { left: 0, right: 20, middle: 10, slope: 0, size: 16 }, glyphs }]).lines.map(line => line.text)
  }
  expect([read('],', 1, 0.5), read('],', 0.7, 0.5), read('<O', 1, 0.5)]).toEqual([['],'], [], []])
})

describe('lookalikes', () => {
  /** `x/y` is a glyph read as x, with y as its rival. */
  const glyphs = (spelling, chance) => spelling.match(/.\/.|./g).map(([text, , rival = '?']) => ({ text, rival, chance, rivalChance: 1 - chance }))
  const spell = word => word.map(glyph => glyph.text).join('')

  it.each([['P0/OST', 'POST'], ['3O/0m', '30m'], ['l/Icon', 'Icon'], ['maxl/Idle', 'maxIdle'], ['worl/Id', 'world'], ['Agentl/Id', 'AgentId'], ['9e8c2l/1aa', '9e8c21aa'], ['?id=148/&port=2', '?id=14&port=2']])(
    'settles %s as %s', (spelling, word) => expect(spell(settleLookalikes(glyphs(spelling, 0.7)))).toBe(word))

  it('trusts a character that was seen clearly', () => {
    expect(spell(settleLookalikes(glyphs('P0/OST', 0.99)))).toBe('P0ST')
  })

  it('ends a line with plain punctuation unless it holds Chinese', () => {
    expect([']，/,', '好，/,'].map(spelling => spell(withPlainEnd(glyphs(spelling, 0.99))))).toEqual(['],', '好，'])
  })
})

describe('Chinese in context', () => {
  const { wide } = JSON.parse(readFileSync(packageFile('models', 'alphabet.json'), 'utf8'))
  const pairs = parsePairs(readFileSync(packageFile('models', 'pairs.bin')), wide.length)
  const candidates = chances => Object.entries(chances).map(([character, chance]) => ({ label: wide.indexOf(character), chance }))
  const choose = (own, after) => wide[chooseInContext(pairs, candidates(own), [], candidates(after)).label]

  it('prefers the character that makes a word', () => {
    expect(choose({ 己: 0.6, 已: 0.4 }, { 经: 1 })).toBe('已')
  })

  it('does not overrule the eye', () => {
    expect(choose({ 己: 0.9995, 已: 0.0005 }, { 经: 1 })).toBe('己')
  })

  it('refuses a file that was cut short', () => {
    expect(() => parsePairs(new Uint8Array(wide.length + 7), wide.length)).toThrow('does not fit')
  })
})

it('offers a lone sign the measures of the line beside it', () => {
  const sign = { left: 10, right: 26, middle: 98, slope: 0, size: 16 }
  expect(borrowMeasures([sign, { left: 120, right: 500, middle: 102, slope: 0, size: 26 }])).toEqual([{ ...sign, middle: 102, size: 26 }])
})
