import { homedir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { parseConfig } from '../src/config.ts'

const defaults = parseConfig(undefined).config

it('has safe defaults', () => {
  expect(parseConfig(null)).toMatchObject({
    config: { language: 'eng+chi_sim', psm: 3, timeoutMs: 60_000, maxCacheEntries: 200, passthrough: false, keepPicture: true },
    problems: [],
  })
  expect(parseConfig({ history: {}, watch: { windows: 3 }, ollama: null })).toMatchObject({
    config: { allowCapture: false, render: false, ollama: { enabled: false }, history: { enabled: false }, watch: { enabled: false } },
    problems: [],
  })
})

it('takes a config written for dsh-tesseract-ocr', () => {
  const ours = { language: 'chi_sim+eng', passthrough: true, psm: 6, timeoutMs: 30_000, maxCacheEntries: 500 }
  expect(parseConfig({ ...ours, tesseractBin: '/usr/bin/tesseract' })).toEqual({ config: { ...defaults, ...ours }, problems: [] })
})

it('takes values as people type them', () => {
  const typed = { PSM: ' 6', timeout_ms: '5000', keeppicture: 'No', engines: 'Tesseract', language: ['ENG', 'zh-hans'], tessdataDir: '~/data' }
  expect(parseConfig(typed)).toEqual({
    config: { ...defaults, psm: 6, timeoutMs: 5000, keepPicture: false, engines: ['tesseract'], language: 'ENG+zh-hans', tessdataDir: join(homedir(), 'data') },
    problems: [],
  })
})

it('falls back from each bad value, and names it', () => {
  expect(parseConfig({ psm: -1, passthrough: 'maybe', timeoutMs: 2 ** 31, language: 'klingon!', colour: 1 })).toEqual({
    config: defaults,
    problems: [
      expect.stringMatching(/^language: unknown language "klingon!".*; using "eng\+chi_sim"$/),
      'psm: expected a whole number from 0 to 13, got -1; using 3',
      'timeoutMs: expected a whole number from 1 to 2147483647, got 2147483648; using 60000',
      'passthrough: expected true or false, got "maybe"; using false',
      'colour: unknown key; ignored',
    ],
  })
})

it('reads nested sections, and names their problems in full', () => {
  expect(parseConfig({ ollama: { host: 'localhost', models: { Fast: 'tiny' } }, history: 'yes', watch: { windows: 0, speed: 1 } })).toMatchObject({
    config: { ollama: { enabled: true, host: 'http://localhost:11434', models: { fast: 'tiny' } }, history: { enabled: true, retentionDays: 3 } },
    problems: ['watch.windows: expected a whole number from 1 to 100, got 0; using 5', 'watch.speed: unknown key; ignored'],
  })
})

it('never throws, and always gives a config that is itself valid', () => {
  const ourKeys = fc.dictionary(fc.constantFrom(...Object.keys(defaults)), fc.anything({ withBigInt: true, withNullPrototype: true }))
  fc.assert(fc.property(fc.oneof(fc.anything(), ourKeys), given => {
    const { config } = parseConfig(given)
    expect(parseConfig(config)).toEqual({ config, problems: [] })
  }), { seed: 1, numRuns: 500 })
})
