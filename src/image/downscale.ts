import { decode } from './decode.ts'
import { open, resize } from './transform.ts'

export interface Bounds {
  maxSide: number
  maxBytes: number
  maxPixels?: number
}

export interface EncodedImage {
  bytes: Uint8Array
  mediaType: 'image/png' | 'image/jpeg'
  width: number
  height: number
}

/** A copy of an image file within `bounds`, with no metadata: PNG where that fits, since it keeps text sharp, else JPEG. */
export async function downscale(file: Uint8Array, { maxSide, maxBytes, maxPixels = Infinity }: Bounds): Promise<EncodedImage> {
  const full = await decode(file)
  let scale = Math.min(1, maxSide / Math.max(full.width, full.height), Math.sqrt(maxPixels / (full.width * full.height)))
  for (; ; scale *= 0.75) {
    const small = await resize(full, Math.floor(full.width * scale), Math.floor(full.height * scale))
    const { width, height } = small
    const png = await open(small).png().toBuffer()
    if (png.length <= maxBytes) return { bytes: png, mediaType: 'image/png', width, height }
    const jpeg = await open(small).jpeg({ quality: 88, chromaSubsampling: '4:4:4' }).toBuffer()
    if (jpeg.length <= maxBytes) return { bytes: jpeg, mediaType: 'image/jpeg', width, height }
    if (width * height === 1) throw new RangeError(`no image fits in ${maxBytes} bytes`)
  }
}
