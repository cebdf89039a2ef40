import { readFileSync } from 'node:fs'
import { GlobalFonts } from '@napi-rs/canvas'
import { create, type Font, type FontCollection } from 'fontkit'
import { type BitmapGlyph, loadBitmapFont } from './bitmap-font.ts'

/** One font file, ready to draw with. Lengths are in ems. */
export interface Face {
  alias: string
  has(character: string): boolean
  advance(character: string): number
  /** Fonts fill their em differently. This is how large the letters look, which is all that the networks can know. */
  apparentSize: number
  bitmap?: { pixels: number; glyphs: Map<string, BitmapGlyph> }
}

const faces = new Map<string, Face>()

function once(path: string, load: () => Face): Face {
  if (!faces.has(path)) faces.set(path, load())
  return faces.get(path)!
}

export function outlineFace(path: string): Face {
  return once(path, () => {
    const bytes = readFileSync(path)
    let font = create(bytes) as Font | FontCollection
    if ('fonts' in font) {
      // Skia opens a collection's first font, so the Simplified Chinese one takes that place.
      const index = Math.max(0, font.fonts.findIndex(({ postscriptName }) => /(Sans|Serif)CJKsc/.test(postscriptName ?? '')))
      font = font.fonts[index]!
      bytes.writeUInt32BE(bytes.readUInt32BE(12 + 4 * index), 12)
    }
    const chosen = font
    const alias = `face${faces.size}`
    if (!GlobalFonts.register(bytes, alias)) throw new Error(`Skia cannot open ${path}`)
    const advances = new Map<string, number | undefined>()
    function advance(character: string): number | undefined {
      if (!advances.has(character)) {
        const code = character.codePointAt(0)!
        advances.set(character, chosen.hasGlyphForCodePoint(code) ? (chosen.glyphForCodePoint(code)?.advanceWidth ?? 1) / chosen.unitsPerEm : undefined)
      }
      return advances.get(character)
    }
    const height = (letter: string): number => chosen.glyphForCodePoint(letter.charCodeAt(0)).bbox.maxY / chosen.unitsPerEm
    return {
      alias,
      has: character => advance(character) !== undefined,
      advance: character => advance(character) ?? 0.5,
      apparentSize: advance('H') && advance('x') ? (height('H') + height('x')) / 1.25 : 1,
    }
  })
}

export function bitmapFace(path: string, pixels: number): Face {
  return once(path, () => {
    const glyphs = loadBitmapFont(path)
    const height = (letter: string): number => -glyphs.get(letter)!.top - glyphs.get(letter)!.rows.findIndex(row => parseInt(row, 16) > 0)
    return {
      alias: '',
      has: character => glyphs.has(character),
      advance: character => (glyphs.get(character)?.advance ?? pixels / 2) / pixels,
      apparentSize: (height('H') + height('x')) / pixels / 1.25,
      bitmap: { pixels, glyphs },
    }
  })
}
