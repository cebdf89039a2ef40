import type { Raster } from '../page.ts'

const VISIBLE = 96
const OPAQUE_MASK = 0xff000000 | 0

/**
 * The grey that contrasts with whatever borders on transparency: black behind light text, white behind dark text,
 * and the middle when there is some of each.
 */
function chooseBackdrop(rgba: Uint8Array, width: number): number {
  const stride = width * 4
  let [light, dark] = [0, 0]
  for (let at = 0; at < rgba.length; at += 4) {
    const alpha = rgba[at + 3]!
    if (alpha === 0) continue
    // Anti-aliased and faint pixels keep their ink's colour, so they count as well, by their opacity.
    if (alpha === 255 && !(rgba[at - 1]! < VISIBLE || rgba[at + 3 - stride]! < VISIBLE)) continue
    if (rgba[at]! * 77 + rgba[at + 1]! * 150 + rgba[at + 2]! * 29 > 150 * 256) light += alpha
    else dark += alpha
  }
  if (light <= dark / 20) return 255
  return dark <= light / 20 ? 0 : 150
}

/** Drop the alpha channel in place: a second copy of a long screenshot would cost 100 MB. */
export function flatten(rgba: Uint8Array, width: number, height: number): Raster {
  if (rgba.byteOffset % 4 !== 0) return flatten(new Uint8Array(rgba), width, height)
  const pixels = new Int32Array(rgba.buffer, rgba.byteOffset, width * height)
  let common = OPAQUE_MASK
  for (let i = 0; i < pixels.length; i++) common &= pixels[i]!
  const backdrop = common === OPAQUE_MASK ? 0 : chooseBackdrop(rgba, width)

  for (let i = 0, to = 0; i < pixels.length; i++, to += 3) {
    const pixel = pixels[i]!
    const alpha = pixel >>> 24
    if (alpha === 255) {
      rgba[to] = pixel
      rgba[to + 1] = pixel >> 8
      rgba[to + 2] = pixel >> 16
    } else {
      const behind = backdrop * (255 - alpha) + 127
      rgba[to] = ((pixel & 255) * alpha + behind) / 255
      rgba[to + 1] = (((pixel >> 8) & 255) * alpha + behind) / 255
      rgba[to + 2] = (((pixel >> 16) & 255) * alpha + behind) / 255
    }
  }
  return { data: rgba.subarray(0, pixels.length * 3), width, height }
}
