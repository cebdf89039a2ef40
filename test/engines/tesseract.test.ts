import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { tokenError } from '../../bench/score.ts'
import { createTesseractEngine } from '../../src/engines/tesseract/index.ts'
import { decode } from '../../src/image/decode.ts'
import { layOut } from '../../src/layout/index.ts'
import { lacksFonts } from '../support/fonts.ts'
import { drawText } from './draw.ts'
import { inLanguage, NEVER, temporaryFolder, texts } from './support.ts'

const engine = createTesseractEngine()
afterAll(() => engine.close())

const drawn = test.skipIf(lacksFonts())
const hello = drawText(['Hello from the other side'])
const tessdataDir = temporaryFolder()
copyFileSync('tessdata/eng.traineddata', join(tessdataDir, 'eng_mine.traineddata'))
writeFileSync(join(tessdataDir, 'chi_tra_broken.traineddata'), 'not a model')

drawn('Chinese keeps exactly the spaces around a Latin word', async () => {
  expect(texts(await engine.read(drawText(['连接 MySQL 失败请重试']), inLanguage('eng+chi_sim'), NEVER))).toEqual([
    '连接 MySQL 失败请重试',
  ])
})

drawn('word boxes are in the pixels of the image', async () => {
  const { lines } = await engine.read(drawText(['Hello world'], { size: 60, margin: 100 }), inLanguage('eng'), NEVER)
  const { x, y, height } = lines[0].words[0].box
  expect([x, y, height]).toEqual([expect.closeTo(106, -1), expect.closeTo(120, -1.3), expect.closeTo(46, -1)])
})

test.each([
  ['coloured panels', 'ui-03'],
  ['a faint grid', 'table-02'],
])('reads text on %s', async (_, name) => {
  const [image, truth] = ['png', 'txt'].map(extension => readFileSync(`bench/corpus/rendered/${name}.${extension}`))
  const read = await engine.read(await decode(image), inLanguage('eng'), NEVER)
  expect(tokenError(truth.toString(), texts(read).join('\n'))).toBeLessThan(0.1)
})

test('gives layout enough to keep the indentation of a few short lines', async () => {
  const { lines } = await engine.read(await decode(readFileSync('docs/sample.png')), inLanguage('eng'), NEVER)
  expect(layOut(lines, { singleBlock: false }).text.split('\n').map(line => line.search(/\S/))).toEqual([0, 4, 4, 8, 8])
})

drawn("psm 6 uses tesseract's own segmentation, in bands, on light text", async () => {
  const rows = Array.from({ length: 30 }, (_, i) => `Order ${i + 100} shipped`)
  const raster = drawText(rows, { size: 13, spacing: 14, ink: '#ddd', paper: '#124' })
  const { lines } = await engine.read(raster, { ...inLanguage('eng'), psm: 6 }, NEVER)
  expect(texts({ lines })).toEqual(rows)
})

drawn('takes a language from tessdataDir', async () => {
  expect(texts(await engine.read(hello, { ...inLanguage('eng_mine'), tessdataDir }, NEVER))).toEqual(['Hello from the other side'])
})

drawn('says how to add a missing language, and reads with the rest', async () => {
  expect(await engine.prepare(inLanguage('eng+kor_absent'))).toEqual([
    expect.stringMatching(/kor_absent\.traineddata.*tessdataDir/),
  ])
  expect(texts(await engine.read(hello, inLanguage('kor_absent+eng'), NEVER))).toEqual(['Hello from the other side'])
  await expect(engine.read(hello, inLanguage('kor_absent'), NEVER)).rejects.toMatchObject({ name: 'EngineUnavailable' })
})

drawn('names a corrupt language file, and reads with the rest', async () => {
  const options = { ...inLanguage('eng+chi_tra_broken'), tessdataDir }
  expect(await engine.prepare(options)).toEqual([expect.stringContaining('chi_tra_broken.traineddata')])
  expect(texts(await engine.read(drawText(['Hello from the other side', '無法連線到伺服器']), options, NEVER))).toEqual([
    'Hello from the other side',
  ])
})

drawn('after ten reads are aborted, the next works and no thread is left', async () => {
  const countThreads = () => process.report.getReport().workers.length
  await engine.close()
  const before = countThreads()
  const page = drawText(Array.from({ length: 300 }, (_, i) => `Line ${i} of a page that takes a long time to read`))
  for (let i = 0; i < 10; i++) {
    if (i % 2) await engine.prepare(inLanguage('eng'))
    await expect(engine.read(page, inLanguage('eng'), AbortSignal.timeout(i * 60))).rejects.toThrow()
  }
  expect(texts(await engine.read(hello, inLanguage('eng'), NEVER))).toEqual(['Hello from the other side'])
  await engine.close()
  expect(countThreads()).toBe(before)
})
