// No imports, so that the host process can refuse a file before it reads it.

/** Above a 6K screen saved as a 32-bit BMP. */
export const MAX_IMAGE_BYTES: number = 100 * 2 ** 20
/** Above a 64-megapixel photo, and a 1440 by 65535 scrolling capture. */
export const MAX_IMAGE_PIXELS: number = 100_000_000

export type ImageErrorCode = 'empty' | 'too-many-bytes' | 'too-many-pixels' | 'unsupported-format' | 'damaged' | 'bad-region'

/** The input is at fault, so trying again cannot help. The message is one line that names the cause. */
export class ImageError extends Error {
  override readonly name = 'ImageError'
  readonly code: ImageErrorCode

  constructor(code: ImageErrorCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

export function checkByteCount(count: number): void {
  if (count === 0) throw new ImageError('empty', 'the file is empty')
  if (count > MAX_IMAGE_BYTES) {
    throw new ImageError(
      'too-many-bytes',
      `the file is ${Math.ceil(count / 2 ** 20)} MiB; the limit is ${MAX_IMAGE_BYTES / 2 ** 20} MiB`,
    )
  }
}

export function checkPixelCount(width: number, height: number): void {
  if (width * height > MAX_IMAGE_PIXELS) {
    throw new ImageError(
      'too-many-pixels',
      `the image is ${width}x${height} pixels; the limit is ${MAX_IMAGE_PIXELS / 1e6} megapixels`,
    )
  }
}
