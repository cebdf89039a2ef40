import type { Face } from './face.ts'
import { faceIn, fallbackFaces, type Kind, pickBitmap, pickFamily, type Variant } from './fonts.ts'
import type { Pen, Supplies } from './sheet.ts'

let fallbacks: Face[] | undefined

export function pickPen({ random, heldOut }: Supplies, kind: Exclude<Kind, 'chinese'>, size: number, locale: string, families?: RegExp): Pen {
  fallbacks ??= fallbackFaces()
  const isChinese = locale.startsWith('zh')
  const latin = pickFamily(random, kind, heldOut, families)
  const chinese = pickFamily(random, 'chinese', heldOut)
  const alphabets = kind === 'mono'
    ? faceIn('fonts-dejavu-core', /SansMono\./)
    : random.pick([fallbacks[0]!, fallbacks[1]!, faceIn('fonts-liberation2', /Sans-Regular/), faceIn('fonts-liberation2', /Serif-Regular/)])
  const unusual = random.chance(0.2)
  let own = (variant: Variant): Face[] => [latin({ unusual, ...variant }), chinese({ unusual, bold: variant.bold })]
  if (isChinese && kind === 'proportional' && random.chance(0.5)) own = variant => [chinese({ unusual, bold: variant.bold }), latin(variant)]
  // A Chinese font would draw Cyrillic and Greek double width.
  if (!isChinese) own = variant => [latin({ unusual, ...variant }), alphabets, chinese({ bold: variant.bold })]
  // Some editors' italics are cursive, which few open monospace fonts are.
  const cursive = kind === 'mono' && !isChinese && !heldOut && random.chance(0.06) ? faceIn('@fontsource/dancing-script', /latin-600-normal/) : undefined
  let pixels = random.chance(0.6) ? Math.round(size) : size

  if (!heldOut && kind !== 'handwriting' && size < 18 && random.chance(isChinese ? 0.14 : 0.05)) {
    const first = pickBitmap(random, isChinese && random.chance(0.6) ? 'mono' : kind)
    pixels = first.bitmap!.pixels
    const second = pickBitmap(random, 'chinese', pixels)
    own = () => [first, second]
  }
  const known = new Map<string, Face[]>()
  function faces({ bold = false, italic = false }: Variant): Face[] {
    const key = `${bold} ${italic}`
    if (!known.has(key)) known.set(key, [...(cursive && italic ? [cursive] : []), ...own({ bold, italic }), ...fallbacks!])
    return known.get(key)!
  }
  const spread = random.weighted([[12, 0], [2, random.between(-0.03, 0.06)], [0.5, random.between(0.06, 0.14)]])
  const tracking = cursive || random.chance(0.25) ? spread * pixels : undefined
  const cell = faces({})[0]!.advance('0') * pixels
  return {
    faces,
    pixels,
    pitch: kind === 'mono' ? (tracking === undefined ? cell : Math.round(cell + tracking)) : undefined,
    doubleWidth: random.chance(0.5),
    tracking,
    wordSpacing: random.weighted([[8, 1], [1, random.between(0.9, 1.3)], [1, random.between(1, 2.4)]]) + 3 * Math.max(0, spread),
    embolden: random.chance(0.15) ? random.between(0.008, 0.04) : 0,
    offScreen: kind === 'handwriting',
  }
}

export const resized = (pen: Pen, factor: number): Pen =>
  pen.faces({})[0]!.bitmap ? pen : { ...pen, pixels: pen.pixels * factor, pitch: pen.pitch && pen.pitch * factor }
