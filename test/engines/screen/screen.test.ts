import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { afterAll, describe, expect, it } from 'vitest'
import { createScreenEngine } from '../../../src/engines/screen/index.ts'
import { decode } from '../../../src/image/decode.ts'
import { open, rotate } from '../../../src/image/transform.ts'
import { lacksFonts } from '../../support/fonts.ts'
import { drawText, OTHER_SCRIPTS } from '../draw.ts'
import { blank, inLanguage, NEVER, texts } from '../support.ts'

const engine = createScreenEngine()
afterAll(() => engine.close())
const read = raster => engine.read(raster, inLanguage('eng+chi_sim'), NEVER)

it('finds nothing in a blank image of any shape', async () => {
  for (const [width, height] of [[1, 1], [7, 3000], [3000, 5], [640, 480]]) {
    expect(await read(blank(width, height))).toEqual({ lines: [], unread: [], photoLike: [] })
  }
})

it('stops when told to, and reads the next image', async () => {
  const image = await decode(readFileSync(join(import.meta.dirname, '../../layout/screenshots/yaml.png')))
  const controller = new AbortController()
  const reading = engine.read(image, inLanguage('eng'), controller.signal)
  controller.abort()
  await expect(reading).rejects.toThrow(/abort/i)
  expect(texts(await read(image))[0]).toBe('name: nightly')
})

describe.skipIf(lacksFonts())('drawn text', () => {
  const CODE = ['const _id = `${a[0]}|${b}`;', '}', 'if (x1 != l1 && y <= 10) {', "path = 'C:\\temp' # ~50%"]

  it.each([10, 13, 18, 32, 56])('reads the characters of code at %i px', async size => {
    expect(texts(await read(drawText(CODE, { size, font: 'DejaVu Sans Mono', ink: '#d4d4d4', paper: '#1e1e1e' })))).toEqual(CODE)
  })

  it.each([90, 260])('reads a headline of %i px', async size => {
    expect(texts(await read(drawText(['Build failed'], { size })))).toEqual(['Build failed'])
  })

  it.each(['连接 MySQL 失败，请稍后重试。', '無法開啟檔案，請檢查網路設定', 'Größe déjà vu, mañana: 25 °C → 30 €'])('reads %s', async line => {
    expect(texts(await read(drawText([line], { size: 20 })))).toEqual([line])
  })

  it('reads JPEG and palette copies', async () => {
    const lines = ['Upload failed after 3 tries', '请检查网络连接']
    const source = drawText(lines, { ink: '#b22', paper: '#eef' })
    for (const copy of [open(source).jpeg({ quality: 50 }), open(source).png({ colours: 16 })]) {
      expect(texts(await read(await decode(await copy.toBuffer())))).toEqual(lines)
    }
  })

  it('neither loses nor repeats a line where bands meet', async () => {
    const lines = Array.from({ length: 200 }, (_, index) => `entry ${index + 1} was saved`)
    expect(texts(await read(drawText(lines, { size: 15, spacing: 1.27 })))).toEqual(lines)
  })

  it('keeps a skewed line whole where it crosses from one band into the next', async () => {
    const lines = Array.from({ length: 14 }, (_, index) => `entry ${index + 1} was saved after the nightly backup had finished without errors`)
    expect(texts(await read(await rotate(drawText(lines, { size: 20, spacing: 1.6 }), 3)))).toEqual(lines)
  })

  it('places each character to within a quarter of a cell', async () => {
    const [{ words }] = (await read(drawText(['width=limit(42)'], { size: 20, font: 'DejaVu Sans Mono', margin: 30 }))).lines
    const cell = 20 * 0.602
    expect(words[0].centres).toHaveLength(15)
    for (const [index, centre] of words[0].centres.entries()) expect(Math.abs(centre - 30 - (index + 0.5) * cell)).toBeLessThan(cell / 4)
  })

  it.each(Object.entries(OTHER_SCRIPTS))('sets %s aside instead of guessing', async (_, lines) => {
    const { unread, lines: guessed } = await read(drawText(lines))
    expect(unread.length).toBeGreaterThanOrEqual(lines.length)
    expect(guessed).toEqual([])
  })

  it('sets aside text that is upside down', async () => {
    const { unread, lines } = await read(await rotate(drawText(['The backup finished without errors']), 180))
    expect([unread.length > 0, lines]).toEqual([true, []])
  })

  it('is less sure of text that is blurred past reading', async () => {
    const source = drawText(['Quarterly figures were revised'], { size: 14 })
    const sure = ({ lines }) => lines.flatMap(line => line.words).filter(word => word.confidence > 0.9).length
    expect(sure(await read(source))).toBe(4)
    expect(sure(await read(await decode(await sharp(await open(source).png().toBuffer()).blur(2.4).toBuffer())))).toBeLessThan(2)
  })
})
