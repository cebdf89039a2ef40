import type { Image, SKRSContext2D } from '@napi-rs/canvas'
import { type Box, isWide } from '../../src/page.ts'
import { FOREIGN, isForeign, LABELS } from './alphabet.ts'
import { drawBitmapGlyph } from './bitmap-font.ts'
import type { Face } from './face.ts'
import type { Variant } from './fonts.ts'
import type { Icon } from './icons.ts'
import type { Phrases } from './phrases.ts'
import type { Random } from './random.ts'
import { type Colour, css } from './theme.ts'

/** A character as it was drawn: the truth. */
export interface Mark {
  label: string
  left: number
  right: number
  middle: number
  size: number
  spaced: boolean
  /** Handwritten, or in a photograph. */
  offScreen: boolean
}

export interface Pen {
  faces: (variant: Variant) => Face[]
  pixels: number
  /** The width of a cell, when text sits on a grid. */
  pitch?: number
  /** Whether Chinese takes exactly two cells, as in a terminal. */
  doubleWidth: boolean
  /** Letters are placed one by one, on whole pixels, with this much added. Otherwise words are shaped, with ligatures. */
  tracking?: number
  wordSpacing: number
  /** Extra stroke width in ems: macOS smoothing, and bold that the font lacks. */
  embolden: number
  offScreen: boolean
}

export interface Style extends Variant {
  colour: Colour
}

/** What pages are made from. */
export interface Supplies {
  random: Random
  phrases: Phrases
  pickIcon: (random: Random) => Icon
  photos: Image[]
  heldOut: boolean
}

/** Text is centred this share of its size above the baseline. */
const MIDDLE_ABOVE_BASELINE = 0.34
/** Scripts whose letters join or stack have no place for each letter, so they are marked at an even pace. */
const SHAPED = /[\u0590-\u0e7f]/

/** A page being drawn, which remembers where each character went. */
export class Sheet {
  readonly rows: Mark[][] = []
  /** Things that are not text, for the reader to practise ignoring. */
  readonly decoys: Box[] = []
  readonly context: SKRSContext2D
  #font = ''
  #spaced = false

  constructor(context: SKRSContext2D) {
    this.context = context
  }

  /** Starts a row of text, which `write` adds to. */
  newRow(): void {
    this.rows.push([])
  }

  /** Says that the next text is a new word. */
  space(): void {
    this.#spaced = true
  }

  fill({ x, y, width, height }: Box, colour: Colour, radius = 0): void {
    this.context.fillStyle = css(colour)
    this.context.beginPath()
    this.context.roundRect(Math.round(x), Math.round(y), Math.max(1, Math.round(width)), Math.max(1, Math.round(height)), radius)
    this.context.fill()
  }

  outline({ x, y, width, height }: Box, colour: Colour, radius = 0, thickness = 1): void {
    this.context.strokeStyle = css(colour)
    this.context.lineWidth = thickness
    this.context.beginPath()
    this.context.roundRect(Math.round(x) + thickness / 2, Math.round(y) + thickness / 2, Math.round(width), Math.round(height), radius)
    this.context.stroke()
  }

  /** Draws without recording. */
  stamp(face: Face, pixels: number, text: string, x: number, baseline: number, colour: Colour): void {
    this.#useFont(face, pixels)
    this.context.fillStyle = css(colour)
    this.context.fillText(text, x, baseline)
  }

  /** Call after restoring the context, which undoes the choice of font. */
  forgetFont(): void {
    this.#font = ''
  }

  #useFont(face: Face, pixels: number): void {
    const font = `${pixels.toFixed(2)}px ${face.alias}`
    if (font !== this.#font) this.context.font = this.#font = font
  }

  #advance(pen: Pen, face: Face, character: string): number {
    const natural = face.advance(character) * (face.bitmap?.pixels ?? pen.pixels)
    if (pen.pitch) return isWide(character) ? (pen.doubleWidth ? Math.max(2 * pen.pitch, natural) : natural) : pen.pitch
    if (character === ' ') return natural * pen.wordSpacing
    return pen.tracking === undefined ? natural : Math.round(natural + pen.tracking)
  }

  measure(pen: Pen, text: string, variant: Variant = {}): number {
    const faces = pen.faces(variant)
    return [...text].reduce((sum, character) => sum + this.#advance(pen, faces.find(face => face.has(character)) ?? faces[0]!, character), 0)
  }

  /** Draws as much of the text as fits before `limit`, and returns where it ended. */
  write(pen: Pen, text: string, start: number, baseline: number, style: Style, limit: number): number {
    const faces = pen.faces(style)
    let x = start
    let run: { face: Face; characters: string[]; left: number } | undefined
    const flush = (): void => {
      if (run) x = this.#drawRun(pen, run.face, run.characters, run.left, baseline, style)
      run = undefined
    }
    for (const character of text) {
      const face = faces.find(candidate => candidate.has(character))
      if (!face) continue
      const isOffGrid = pen.pitch !== undefined && (face !== faces[0] || isWide(character))
      const alone = Boolean(face.bitmap) || (!SHAPED.test(character) && (pen.tracking !== undefined || isOffGrid))
      if (character === ' ' || alone || face !== run?.face) flush()
      const advance = this.#advance(pen, face, character)
      if (x + advance > limit) {
        flush()
        return Infinity
      }
      if (character === ' ') this.space()
      else (run ??= { face, characters: [], left: x }).characters.push(character)
      x += advance
      if (alone) flush()
    }
    flush()
    return x
  }

  #drawRun(pen: Pen, face: Face, characters: string[], left: number, baseline: number, { colour }: Style): number {
    const { context } = this
    const text = characters.join('')
    const pixels = face.bitmap?.pixels ?? pen.pixels
    let advances = characters.map(character => this.#advance(pen, face, character))
    let width = advances.reduce((a, b) => a + b)
    const inset = pen.pitch && characters.length === 1 ? (width - face.advance(text) * pixels) / 2 : 0
    if (face.bitmap) {
      context.fillStyle = css(colour)
      drawBitmapGlyph(context, face.bitmap.glyphs.get(text)!, left + inset, baseline)
    } else {
      this.stamp(face, pixels, text, left + inset, baseline, colour)
      if (pen.embolden > 0) {
        context.strokeStyle = css(colour)
        context.lineWidth = pen.embolden * pixels
        context.strokeText(text, left + inset, baseline)
      }
      if (characters.length > 1 && width > 0 && !characters.every(isWide)) {
        const kerning = context.measureText(text).width / width
        advances = advances.map(advance => advance * kerning)
        width *= kerning
      }
    }

    const shaped = SHAPED.test(text)
    const count = shaped ? Math.max(1, Math.round(width / (0.6 * pixels))) : characters.length
    for (let index = 0, x = left; index < count; index++) {
      const character = characters[index] ?? ''
      const advance = shaped ? width / count : advances[index]!
      const size = pixels * (isWide(character) ? 1 : Math.min(1.15, Math.max(0.75, face.apparentSize)))
      if (shaped || isForeign(character) || LABELS.has(character)) {
        const label = shaped || isForeign(character) ? FOREIGN : character
        const middle = baseline - MIDDLE_ABOVE_BASELINE * size
        this.rows.at(-1)!.push({ label, left: x, right: x + advance, middle, size, spaced: this.#spaced, offScreen: pen.offScreen })
        this.#spaced = false
      } else this.space()
      x += advance
    }
    return left + width
  }
}
