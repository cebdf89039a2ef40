import { readFileSync } from 'node:fs'
import { afterAll, describe, expect, test, vi } from 'vitest'
import { createChain } from '../../src/engines/chain.ts'
import { EngineUnavailable } from '../../src/engines/engine.ts'
import { defaultEngines } from '../../src/engines/options.ts'
import { findLanguageFolder } from '../../src/engines/tesseract/data.ts'
import { createVisionEngine } from '../../src/engines/vision/index.ts'
import { decode } from '../../src/image/decode.ts'
import { rotate } from '../../src/image/transform.ts'
import { lacksFonts } from '../support/fonts.ts'
import { drawText, OTHER_SCRIPTS } from './draw.ts'
import { blank, texts } from './support.ts'

const using = (engines, language = 'eng+chi_sim') => ({ language, psm: 3, engines })
const UNREAD = [expect.stringContaining('could not be read')]
const ENGLISH = ['The nightly backup finished at 23:45', 'Seven files could not be copied', 'Check the log and try again']

test('the default suits the platform', () => {
  expect(['darwin', 'win32', 'linux'].map(platform => defaultEngines(platform).join())).toEqual([
    'screen,vision,tesseract',
    'screen,windows,tesseract',
    'screen,tesseract',
  ])
})

describe.each(['screen,tesseract', 'tesseract'])('with the real %s', names => {
  const engines = names.split(',')
  const chain = createChain()
  afterAll(() => chain.close())
  const drawn = test.skipIf(lacksFonts())

  drawn.each([90, 180, 270, 3, -5, 10, 93])('reads text turned by %d degrees', async degrees => {
    const reading = await chain.read(await rotate(drawText(ENGLISH), degrees), using(engines))
    expect(texts(reading).sort()).toEqual(ENGLISH.toSorted())
    expect(reading.notes).toEqual([])
  })

  drawn.each([90, 180, 270])('reads Chinese turned by %d degrees', async degrees => {
    const reading = await chain.read(await rotate(drawText(['请检查网络设置后重试'], { size: 22 }), degrees), using(engines))
    expect(reading).toMatchObject({ lines: [{ text: '请检查网络设置后重试' }], turn: 360 - degrees })
  })

  drawn.each(Object.entries(OTHER_SCRIPTS))('%s is neither rubbish nor blank', async (_, lines) => {
    expect(await chain.read(drawText(lines), using(engines))).toMatchObject({ lines: [], notes: UNREAD })
    const mixed = await chain.read(drawText([ENGLISH[0], lines[0], ENGLISH[1]]), using(engines))
    expect([texts(mixed), mixed.notes]).toEqual([ENGLISH.slice(0, 2), UNREAD])
  })

  test.skipIf(lacksFonts() || (!findLanguageFolder('rus') && !process.env.REQUIRE_PROGRAMS))(
    "reads Russian with a system tesseract's data",
    async () => {
      for (const lines of [OTHER_SCRIPTS.Russian, [...ENGLISH, OTHER_SCRIPTS.Russian[0]]]) {
        const reading = await chain.read(drawText(lines), using(engines, 'en,zh-Hans,ru'))
        expect([texts(reading).sort(), reading.notes]).toEqual([lines.toSorted(), []])
      }
    },
  )

  test('a field of specks is blank', async () => {
    const raster = blank(500, 400)
    let seed = 1
    const random = below => (seed = (seed * 48271) % 2147483647) % below
    for (let speck = 0; speck < 900; speck++) {
      const [x, y, radius, grey] = [8 + random(484), 8 + random(384), 1 + random(5), random(200)]
      for (let dy = -radius; dy <= radius; dy++) {
        const half = Math.round(Math.sqrt(radius ** 2 - dy ** 2))
        raster.data.fill(grey, ((y + dy) * 500 + x - half) * 3, ((y + dy) * 500 + x + half + 1) * 3)
      }
    }
    expect(await chain.read(raster, using(engines))).toMatchObject({ lines: [], notes: [] })
  })

  test('passes its self-test', async () => {
    expect(await chain.status(using(engines), { selfTest: true })).toEqual(
      engines.map(name => ({ name, state: 'ready', problems: [] })),
    )
  })
})

test.each(['code-01', 'terminal-01', 'ui-05', 'table-01', 'zh-01'])('the screenshot %s loads no second engine', async name => {
  const tesseract = vi.fn()
  const chain = createChain({ tesseract })
  const reading = await chain.read(await decode(readFileSync(`bench/corpus/rendered/${name}.png`)), using(['screen', 'tesseract']))
  await chain.close()
  expect(reading).toMatchObject({ engine: 'screen', notes: [] })
  expect(tesseract).not.toHaveBeenCalled()
})

describe('handing over', () => {
  const page = blank(400, 100)
  const box = row => ({ x: 0, y: row * 30, width: 300, height: 20 })
  const line = (text, confidence, row = 0) => ({ text, confidence, box: box(row) })
  const scripted = read => ({ read: vi.fn(read), prepare: async () => [], close: async () => {} })
  const answering = recognition => scripted(async () => recognition)
  const failing = error => scripted(() => Promise.reject(error))
  const hanging = () =>
    scripted((_raster, _options, signal) => new Promise((_, reject) => signal.addEventListener('abort', reject)))
  const good = () => answering({ lines: [line('Connection refused', 0.95)] })

  function chainOf(engines, language?) {
    const chain = createChain(Object.fromEntries(Object.entries(engines).map(([name, engine]) => [name, () => engine])))
    const options = using(Object.keys(engines), language)
    return { read: (control?) => chain.read(page, options, control), status: how => chain.status(options, how) }
  }

  test('an engine that will not load is asked once, and status names the cause', async () => {
    const error = new EngineUnavailable('no SIMD')
    const screen = { ...failing(error), prepare: () => Promise.reject(error) }
    const chain = chainOf({ screen, tesseract: good() })
    for (let i = 0; i < 3; i++) expect(await chain.read()).toMatchObject({ engine: 'tesseract' })
    expect(screen.read).toHaveBeenCalledOnce()
    expect((await chain.status())[0]).toEqual({ name: 'screen', state: 'unavailable', problems: ['no SIMD'] })
  })

  test('an engine that fails is asked again, and status names the cause', async () => {
    const screen = failing(new Error('out of memory'))
    const chain = chainOf({ screen, tesseract: good() })
    for (let i = 0; i < 2; i++) expect(await chain.read()).toMatchObject({ engine: 'tesseract' })
    expect(screen.read).toHaveBeenCalledTimes(2)
    expect((await chain.status())[0].problems).toEqual(['its last read failed: out of memory'])
  })

  test('when all fail it is an error, not a blank image', async () => {
    const chain = chainOf({ screen: failing(new Error('one')), tesseract: failing(new Error('two')) })
    await expect(chain.read()).rejects.toThrow('screen: one; tesseract: two')
  })

  test('a self-test fails on the wrong text', async () => {
    expect(await chainOf({ tesseract: good() }).status({ selfTest: true })).toMatchObject([{ state: 'unavailable' }])
  })

  test('each doubted line goes to the better read', async () => {
    const screen = answering({
      lines: [line('Fine as it is', 0.99), line('Cnnectlon refsd', 0.7, 1), line('Nearly right', 0.82, 2)],
    })
    const tesseract = answering({
      lines: [line('Flne as it is', 0.99), line('Connection refused', 0.9, 1), line('Narly rigt', 0.5, 2)],
    })
    expect(texts(await chainOf({ screen, tesseract }).read())).toEqual(['Fine as it is', 'Connection refused', 'Nearly right'])
  })

  test("a system's engine wins on a photographed line", async () => {
    const lines = [line('Cafe rnenu', 0.95)]
    const chain = chainOf({ screen: answering({ lines, photoLike: lines }), windows: answering({ lines: [line('Cafe menu')] }) })
    expect(await chain.read()).toMatchObject({ engine: 'windows', lines: [{ text: 'Cafe menu' }] })
  })

  test('unread text is filled in only by an engine that has its script', async () => {
    const readBy = text =>
      chainOf({ screen: answering({ lines: [], unread: [box(0)] }), vision: answering({ lines: [line(text, 1)] }) }).read()
    expect(await readBy('Coxpahntb')).toMatchObject({ lines: [], notes: UNREAD })
    expect(await readBy('Сохранить')).toMatchObject({ lines: [{ text: 'Сохранить' }], notes: [] })
  })

  test('amid unread words, one that only looks Latin is withdrawn, and a real one stays', async () => {
    const unread = [0, 1].map(row => ({ ...box(row), x: 310 }))
    const screen = answering({ lines: [line('cepsepy', 0.97), line('MySQL', 0.97, 1)], unread })
    expect(await chainOf({ screen }).read()).toMatchObject({ lines: [{ text: 'MySQL' }], notes: UNREAD })
  })

  test('at the time limit a usable read stands, and with none it is a time-out', async () => {
    const screen = answering({ lines: [line('Roughly right', 0.82)] })
    expect(texts(await chainOf({ screen, tesseract: hanging() }).read({ timeoutMs: 500 }))).toEqual(['Roughly right'])
    const empty = chainOf({ screen: answering({ lines: [] }), tesseract: hanging() })
    await expect(empty.read({ timeoutMs: 500 })).rejects.toMatchObject({ name: 'TimeoutError' })
  })

  test('a helper that hangs leaves time for the next engine', async () => {
    const vision = createVisionEngine([process.execPath, '-e', 'setInterval(() => {}, 1000)'])
    expect(await chainOf({ vision, tesseract: good() }).read({ timeoutMs: 6000 })).toMatchObject({ engine: 'tesseract' })
  })

  test('an abort is never a reason to hand over', async () => {
    const [screen, tesseract, controller] = [hanging(), good(), new AbortController()]
    const reading = chainOf({ screen, tesseract }).read({ signal: controller.signal })
    await vi.waitUntil(() => screen.read.mock.calls.length > 0)
    controller.abort(new Error('stopped'))
    await expect(reading).rejects.toThrow('stopped')
    expect(tesseract.read).not.toHaveBeenCalled()
  })
})
