import { readFileSync } from 'node:fs'
import sharp from 'sharp'
import { describe, expect, test } from 'vitest'
import { decode } from '../../src/image/decode.ts'
import { downscale } from '../../src/image/downscale.ts'
import { MAX_IMAGE_BYTES } from '../../src/image/limits.ts'
import { crop, rotate } from '../../src/image/transform.ts'

const awkward = name => readFileSync(`bench/corpus/awkward/${name}`)
const rgba = (pixels, width) =>
  sharp(Uint8Array.from(pixels.flat()), { raw: { width, height: pixels.length / width, channels: 4 } })
const flat = (width, height, background) => sharp({ create: { width, height, channels: 3, background } })

function bmp({ width = 2, height, bits, masks = [], palette = [], pixels }) {
  const headerSize = masks.length === 4 ? 124 : 40
  const header = Buffer.alloc(14 + Math.max(headerSize, 40 + masks.length * 4))
  header.write('BM')
  const fields = [
    header.length + palette.length,
    headerSize,
    width,
    height,
    1 | (bits << 16),
    masks.length ? 3 : 0,
    0,
    0,
    0,
    palette.length / 4,
    0,
  ]
  for (const [i, value] of [...fields, ...masks].entries()) header.writeInt32LE(value | 0, 10 + i * 4)
  return Buffer.concat([header, Buffer.from(palette), Buffer.from(pixels)])
}

describe('BMP', () => {
  const RED_BLUE_OVER_BLUE_RED = [255, 0, 0, 0, 0, 255, 0, 0, 255, 255, 0, 0]
  const [red, blue] = [
    [0, 0, 255],
    [255, 0, 0],
  ]
  const masks = [0xff0000, 0xff00, 0xff]
  test.each(
    Object.entries({
      '24 bits, from the bottom': { height: 2, bits: 24, pixels: [blue, red, 0, 0, red, blue, 0, 0].flat() },
      '32 bits with unused alpha, from the top': { height: -2, bits: 32, pixels: [red, 0, blue, 0, blue, 0, red, 0].flat() },
      "the clipboard's bit fields": { height: -2, bits: 32, masks, pixels: [red, 0, blue, 0, blue, 0, red, 0].flat() },
      'version 5': {
        height: -2,
        bits: 32,
        masks: [...masks, 0xff000000],
        pixels: [red, 255, blue, 255, blue, 255, red, 255].flat(),
      },
      'a palette': { height: -2, bits: 8, palette: [red, 0, blue, 0].flat(), pixels: [0, 1, 0, 0, 1, 0, 0, 0] },
    }),
  )('%s', async (_, form) => expect([...(await decode(bmp(form))).data]).toEqual(RED_BLUE_OVER_BLUE_RED))
})

describe('transparency', () => {
  const [clear, white, black] = [
    [0, 0, 0, 0],
    [255, 255, 255, 255],
    [0, 0, 0, 255],
  ]
  const greys = async pixels =>
    (await decode(await rgba(pixels, pixels.length).png().toBuffer())).data.filter((_, i) => i % 3 === 0)

  test('goes black behind light ink, and white behind dark ink', async () => {
    expect([...(await greys([clear, white, clear]))]).toEqual([0, 255, 0])
    expect([...(await greys([clear, black, clear]))]).toEqual([255, 0, 255])
  })

  test('keeps both kinds of ink visible', async () => {
    const [backdrop, light, , dark] = await greys([clear, white, clear, black])
    expect(Math.min(light - backdrop, backdrop - dark)).toBeGreaterThan(100)
  })
})

test('an embedded colour profile is applied', async () => {
  const { data } = await decode(await flat(1, 1, '#d02020').withIccProfile('p3').png().toBuffer())
  expect(Math.max(...[0xd0, 0x20, 0x20].map((wanted, i) => Math.abs(data[i] - wanted)))).toBeLessThan(3)
})

test('a file with bytes after its end is read like a clean one', async () => {
  for (const name of ['palette.png', 'progressive.jpg']) {
    const padded = await decode(Buffer.concat([awkward(name), Buffer.from('trailer')]))
    expect(Buffer.compare(padded.data, (await decode(awkward(name))).data)).toBe(0)
  }
})

function withBrokenChecksum(png) {
  const start = png.indexOf('IDAT')
  png[start + 4 + png.readUInt32BE(start - 4)] ^= 0xff
  png[start + 20] ^= 0xff
  return png
}

test.each([
  ['no bytes', () => Buffer.alloc(0), 'empty', /empty/],
  ['four ASCII bytes', () => Buffer.from('abcd'), 'unsupported-format', /not an image/],
  [
    'text that starts like a BMP',
    () => Buffer.from('BMW service notes for the month of March'),
    'unsupported-format',
    /not an image/,
  ],
  ['HEIC', () => Buffer.from('\0\0\0\x18ftypheic\0\0\0\0mif1heic'), 'unsupported-format', /^HEIC/],
  ['SVG', () => Buffer.from('<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"/>'), 'unsupported-format', /^SVG/],
  ['a broken checksum', () => withBrokenChecksum(awkward('link.png')), 'damaged', /PNG file is damaged/],
  ['half a JPEG', () => awkward('shapes.jpg').subarray(0, 9000), 'damaged', /JPEG file is damaged or cut short/],
  ['half a BMP', () => awkward('bitmap.bmp').subarray(0, 2000), 'damaged', /BMP file is damaged or cut short/],
  ['a huge PNG', () => awkward('huge.png'), 'too-many-pixels', /30000x30000.*100 megapixels/],
  ['a huge BMP', () => bmp({ width: 50_000, height: -50_000, bits: 24, pixels: [0] }), 'too-many-pixels', /50000x50000/],
  ['too many bytes', () => Buffer.alloc(MAX_IMAGE_BYTES + 1), 'too-many-bytes', /101 MiB.*100 MiB/],
])('%s is refused in one line, and the next image is read', async (_, make, code, message) => {
  const error = await decode(make()).catch(error => error)
  expect(error).toMatchObject({ name: 'ImageError', code, message: expect.stringMatching(message) })
  expect(error.message).not.toContain('\n')
  expect(await decode(awkward('digit.png'))).toMatchObject({ width: 40, height: 47 })
})

describe('transforms', () => {
  const raster = { data: Uint8Array.from([1, 2, 3, 4, 5, 6].flatMap(value => [value, value, value])), width: 3, height: 2 }
  const values = ({ data }) => [...data].filter((_, i) => i % 3 === 0)

  test('crop keeps what lies on the image, and refuses a region outside it', () => {
    expect(values(crop(raster, { x: 1, y: -5, width: 99, height: 99 }))).toEqual([2, 3, 5, 6])
    expect(() => crop(raster, { x: 3, y: 0, width: 5, height: 5 })).toThrow('outside the 3x2 image')
  })

  test('rotate turns clockwise', async () => expect(values(await rotate(raster, 90))).toEqual([4, 1, 5, 2, 6, 3]))

  test('downscale keeps the shape, and stays within every bound', async () => {
    const retina = await flat(3024, 1964, 'white').png().toBuffer()
    expect(await downscale(retina, { maxSide: 2000, maxBytes: 1e6 })).toMatchObject({
      width: 2000,
      height: 1298,
      mediaType: 'image/png',
    })
    const small = await downscale(awkward('shapes.jpg'), { maxSide: 2000, maxBytes: 8000 })
    expect(small.bytes.length).toBeLessThanOrEqual(8000)
    expect(await sharp(small.bytes).metadata()).toMatchObject({ format: 'jpeg', width: small.width })
  })
})
