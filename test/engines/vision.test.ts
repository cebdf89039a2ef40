import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createVisionEngine } from '../../src/engines/vision/index.ts'
import { blank, inLanguage, NEVER, temporaryFolder, texts } from './support.ts'

const folder = temporaryFolder()
let scenes = 0

function visionSeeing(scene) {
  const path = join(folder, `${scenes++}.json`)
  writeFileSync(path, JSON.stringify({ languages: ['en-US', 'fr-FR', 'zh-Hans', 'zh-Hant', 'ko-KR', 'ru-RU'], ...scene }))
  const requests = () =>
    readFileSync(`${path}.log`, 'utf8')
      .trim()
      .split('\n')
      .map(line => JSON.parse(line))
  return { engine: createVisionEngine([process.execPath, 'test/engines/stand-ins/osascript.mjs', path]), requests }
}

// Vision is given a margin of 24 pixels.
const seen = (text, y = 34) => ({ text, confidence: 0.5, box: { x: 44, y, width: 100, height: 20 } })

test('gives lines with confidence, and boxes in pixels from the top left', async () => {
  const { engine, requests } = visionSeeing({ observations: [seen('连接失败，请重试'), seen('print（x）；', 64)] })
  const { lines } = await engine.read(blank(300, 100), inLanguage('eng+chi_sim'), NEVER)
  expect(texts({ lines })).toEqual(['连接失败，请重试', 'print(x);'])
  expect(lines[0]).toMatchObject({
    confidence: 0.5,
    box: { x: expect.closeTo(20), y: expect.closeTo(10), height: expect.closeTo(20) },
  })
  expect(requests()).toMatchObject([
    { recognitionLevel: 0, minimumTextHeight: 0, usesLanguageCorrection: false, automaticallyDetectsLanguage: true },
  ])
})

test.each([
  ['eng+fra+chi_sim', ['zh-Hans', 'en-US']],
  ['en,zh-Hans,ko', ['ko-KR', 'en-US']],
  ['fra+eng+ara', ['fr-FR', 'en-US']],
])('asks for %s as %j', async (language, wanted) => {
  const { engine, requests } = visionSeeing({})
  expect(texts(await engine.read(blank(50, 50), inLanguage(language), NEVER))).toEqual([])
  expect(requests()[0].recognitionLanguages).toEqual(wanted)
})

test('works on macOS 11, which cannot detect the language', async () => {
  const { engine } = visionSeeing({ macOS: 11, observations: [seen('Hello')] })
  expect(texts(await engine.read(blank(300, 100), inLanguage('eng'), NEVER))).toEqual(['Hello'])
})

test('cuts a long image into bands that Vision will not shrink', async () => {
  const { engine, requests } = visionSeeing({ observations: [seen('Hello', 1000)] })
  const { lines } = await engine.read(blank(200, 6000), inLanguage('eng'), NEVER)
  expect(Math.max(...requests().map(({ height }) => height))).toBeLessThanOrEqual(2560)
  expect(lines.map(({ box }) => Math.round(box.y))).toEqual([976, 3164, 5352])
})

test('names a language that Vision lacks', async () => {
  const { engine } = visionSeeing({})
  expect(await engine.prepare(inLanguage('eng+hin'))).toEqual([expect.stringContaining('does not read hi;')])
  await expect(engine.prepare(inLanguage('hin'))).rejects.toMatchObject({ name: 'EngineUnavailable' })
})

test('a failed request is an error, not a blank image', async () => {
  const { engine } = visionSeeing({ failure: 'The model could not be loaded' })
  await expect(engine.read(blank(50, 50), inLanguage('eng'), NEVER)).rejects.toThrow('The model could not be loaded')
})

test('Russian read as Latin is unread, whatever its score', async () => {
  const rubbish = ['He ygaJIOCb nOAKJ1K)4VITbCA K cepBepy', 'npoBepbTe HaCTpOVIKVI CeTVI']
  const { engine } = visionSeeing({
    macOS: 12,
    observations: rubbish.map((text, i) => ({ ...seen(text, 30 + i * 30), confidence: 1 })),
  })
  expect(await engine.read(blank(300, 100), inLanguage('eng'), NEVER)).toMatchObject({ lines: [], unread: [{}, {}] })
})

test('code is not taken for rubbish', async () => {
  const code = [
    'const el = document.getElementById(userID)',
    'new XMLHttpRequest()',
    'iOS macOS toJSON',
    'a89e4e0 0x7FFE3A utf8Decode',
  ]
  const { engine } = visionSeeing({ observations: code.map((text, i) => seen(text, 30 + i * 30)) })
  expect(texts(await engine.read(blank(300, 200), inLanguage('eng'), NEVER))).toEqual(code)
})
