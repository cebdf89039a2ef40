import fc from 'fast-check'
import { expect, test } from 'vitest'
import { matchTag, parseLanguages } from '../../src/engines/languages.ts'

const codes = text => parseLanguages(text).map(({ code }) => code).join('+')

test.each([
  ['eng+chi_sim', 'eng+chi_sim'],
  ['ENG+Chi_Sim', 'eng+chi_sim'],
  ['zh-Hans,en-US', 'chi_sim+eng'],
  [' ZH-tw , en_GB ', 'chi_tra+eng'],
  ['zh，ja、ko', 'chi_sim+jpn+kor'],
  ['en+eng+en-US', 'eng'],
  ['sr-Latn,sr,nb,pt-BR', 'srp_latn+srp+nor+por'],
  ['jpn_vert+chi_tra_vert', 'jpn_vert+chi_tra_vert'],
])('%s is %s to tesseract', (text, wanted) => expect(codes(text)).toBe(wanted))

test.each(['english', '../eng', 'eng/../../x', 'xx', 'e'])('%s is refused by name', name => {
  expect(() => parseLanguages(`eng+${name}`)).toThrow(JSON.stringify(name))
})

test('an empty list is refused', () => expect(() => parseLanguages(' + ')).toThrow('no language given'))

test("a system's own tag is found by language, script and region", () => {
  const offered = ['en-US', 'en-GB', 'yue-Hant', 'zh-Hans-CN', 'zh-Hant', 'nb-NO', 'not a tag']
  const matches = parseLanguages('en-GB,chi_sim,chi_tra,nor,rus').map(language => matchTag(language, offered))
  expect(matches).toEqual(['en-GB', 'zh-Hans-CN', 'zh-Hant', 'nb-NO', undefined])
})

test('any text gives a RangeError, or safe file names that parse back to themselves', () => {
  const piece = fc.oneof(fc.constantFrom('eng', 'zh', 'Hant', 'US', 'rus', '-', '_', '+', ',', ' ', '/'), fc.string({ maxLength: 3 }))
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 4 }), pieces => {
      let parsed
      try {
        parsed = codes(pieces.join(''))
      } catch (error) {
        return error instanceof RangeError && /language/.test(error.message)
      }
      return /^[a-z0-9_+]+$/.test(parsed) && codes(parsed.toUpperCase()) === parsed
    }),
    { seed: 1, numRuns: 300 },
  )
})
