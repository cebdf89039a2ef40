// The plain data that passes from the image to the engines, and from the engines to layout.

/** Upright, opaque, 8-bit sRGB pixels: three bytes each, row by row. */
export interface Raster {
  data: Uint8Array
  width: number
  height: number
}

/** Pixels, from the top left. */
export interface Box {
  x: number
  y: number
  width: number
  height: number
}

/** A run of characters with no space in it. Neighbouring words have a space between them, unless both sides are Chinese. */
export interface Word {
  text: string
  box: Box
  /** The chance, from 0 to 1, that the text is exactly right. */
  confidence?: number
  /** The x of each code point's centre. */
  centres?: number[]
  /** The confidence of each code point. */
  confidences?: number[]
}

/** Words on one baseline, left to right. A line may be a fragment of a row, or may cross columns: layout regroups them. */
export interface Line {
  text: string
  box: Box
  confidence?: number
  words?: Word[]
}

export function enclose(boxes: readonly Box[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity]
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x)
    top = Math.min(top, y)
    right = Math.max(right, x + width)
    bottom = Math.max(bottom, y + height)
  }
  return { x: left, y: top, width: right - left, height: bottom - top }
}

/** Whether a character is Chinese, Japanese or Korean, and so takes two cells of a monospace grid. */
export function isWide(character: string): boolean {
  const code = character.codePointAt(0) ?? 0
  return (code >= 0x2e80 && code <= 0x9fff) || (code >= 0xac00 && code <= 0xd7af) || (code >= 0xff01 && code <= 0xff60) || code >= 0x20000
}
