import { ImageError } from './limits.ts'

export type ImageFormat = 'PNG' | 'JPEG' | 'WebP' | 'GIF' | 'TIFF' | 'AVIF' | 'BMP'

// Each pattern matches the start of a file, in hexadecimal.
const hex = (text: string): string => Buffer.from(text, 'latin1').toString('hex')
const signature = (pattern: string): RegExp => new RegExp(`^(?:${pattern})`)
const brand = (...names: string[]): RegExp => signature(`.{8}${hex('ftyp')}(?:.{8}){0,8}(?:${names.map(hex).join('|')})`)

const SUPPORTED: [ImageFormat, RegExp][] = [
  ['PNG', signature(hex('\x89PNG'))],
  ['JPEG', signature('ffd8ff')],
  ['WebP', signature(`${hex('RIFF')}.{8}${hex('WEBP')}`)],
  ['GIF', signature(hex('GIF8'))],
  ['TIFF', signature('4949(2a|2b)00|4d4d00(2a|2b)')],
  ['AVIF', brand('avif', 'avis')],
  ['BMP', signature(`${hex('BM')}.{26}000000`)],
]

const REFUSED: [string, RegExp][] = [
  ['HEIC', brand('heic', 'heix', 'hevc', 'mif1')],
  ['MP4 or QuickTime video', signature(`.{8}${hex('ftyp')}`)],
  ['JPEG XL', signature(`ff0a|0000000c${hex('JXL ')}`)],
  ['JPEG 2000', signature(`ff4fff51|0000000c${hex('jP  ')}`)],
  ['PDF', signature(hex('%PDF'))],
  ['Photoshop', signature(hex('8BPS'))],
  ['ICO', signature('00000100')],
  ['SVG', signature(`(?:..)*?${hex('<svg')}`)],
]

/** The format by content, whatever the file is called. Only these formats ever reach a decoder. */
export function identify(bytes: Uint8Array): ImageFormat {
  const start = Buffer.from(bytes.subarray(0, 512)).toString('hex')
  const format = SUPPORTED.find(([, pattern]) => pattern.test(start))?.[0]
  if (format) return format
  const refused = REFUSED.find(([, pattern]) => pattern.test(start))?.[0]
  const cause = refused ? `${refused} is not supported` : 'the file is not an image in a known format'
  throw new ImageError('unsupported-format', `${cause}; use PNG, JPEG, WebP, GIF, TIFF, AVIF or BMP`)
}
