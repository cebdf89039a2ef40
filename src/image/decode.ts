import type { Raster } from '../page.ts'
import { flatten } from './flatten.ts'
import { identify } from './format.ts'
import { checkByteCount, checkPixelCount, ImageError, MAX_IMAGE_PIXELS } from './limits.ts'
import { sharp } from './sharp.ts'

// Viewers show files that a decoder merely warns about, so only errors and truncation refuse one.
const INPUT = { failOn: 'error', autoOrient: true } as const

async function decodeWithSharp(bytes: Uint8Array): Promise<Raster> {
  try {
    const { data, info } = await sharp(bytes, { ...INPUT, limitInputPixels: MAX_IMAGE_PIXELS })
      .toColourspace('srgb')
      .raw({ depth: 'uchar' })
      .toBuffer({ resolveWithObject: true })
    return info.channels === 4 ? flatten(data, info.width, info.height) : { data, width: info.width, height: info.height }
  } catch (error) {
    // sharp's refusal does not give the size; reading the header only now keeps it off the usual path.
    const { width, height } = await sharp(bytes, { ...INPUT, limitInputPixels: false }).metadata()
    checkPixelCount(width, height)
    throw error
  }
}

/** libvips has no BMP decoder, and the Windows clipboard may offer nothing else. */
async function decodeBmp(bytes: Uint8Array): Promise<Raster> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  checkPixelCount(file.readInt32LE(18), Math.abs(file.readInt32LE(22)))
  const bmp = await import('bmp-ts')
  const { data, width, height } = bmp.decode(file, { toRGBA: true })
  // Most BMP files have no alpha, and leave that byte at zero.
  let hasAlpha = false
  for (let at = 3; at < data.length && !hasAlpha; at += 4) hasAlpha = data[at] !== 0
  if (!hasAlpha) for (let at = 3; at < data.length; at += 4) data[at] = 255
  return flatten(data, width, height)
}

/** The first frame of an image file, as a viewer would show it. Throws `ImageError`. */
export async function decode(bytes: Uint8Array): Promise<Raster> {
  checkByteCount(bytes.length)
  const format = identify(bytes)
  try {
    return await (format === 'BMP' ? decodeBmp(bytes) : decodeWithSharp(bytes))
  } catch (cause) {
    if (cause instanceof ImageError) throw cause
    const detail = (cause as Error).message.split('\n')[0]!.replace(/[\s:]+$/, '')
    throw new ImageError('damaged', `the ${format} file is damaged or cut short (${detail})`, { cause })
  }
}
