// What image_render may be asked to draw. Only checked numbers and colours get past here, so only text needs escaping.
import { type Check, checked, Expected, integer, isRecord, listOf, number, oneOf, optional, text } from './values.ts'

export const SHAPE_TYPES = ['text', 'line', 'rect', 'circle', 'ellipse'] as const

/** The numbers that each shape needs. `x` and `y` are a centre for round shapes, and otherwise a top left or a start. */
const GEOMETRY = {
  text: ['x', 'y'],
  line: ['x', 'y', 'x2', 'y2'],
  rect: ['x', 'y', 'width', 'height'],
  circle: ['x', 'y', 'radius'],
  ellipse: ['x', 'y', 'width', 'height'],
} as const

export type Shape = {
  [Type in keyof typeof GEOMETRY]: { type: Type } & Record<(typeof GEOMETRY)[Type][number], number>
}[keyof typeof GEOMETRY] & { color: string; fill: string; strokeWidth: number; text: string; size: number; font: string }

export type Drawing = { mermaid: string } | { width: number; height: number; background: string; shapes: Shape[] }

const MAX_SIDE = 8192
const MAX_SHAPES = 5000
const MAX_TEXT_CHARS = 50_000

function colour(value: unknown): string {
  if (typeof value !== 'string' || !/^(#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})|[a-z]+|(rgb|hsl)a?\([\d\s.,%/]+\))$/i.test(value.trim())) {
    throw new Expected('a colour such as #0969da or red')
  }
  return value.trim()
}

const content: Check<string> = value => {
  text(value)
  if (String(value).length > MAX_TEXT_CHARS) throw new Expected(`at most ${MAX_TEXT_CHARS} characters`)
  return String(value)
}

function parseShape(given: unknown, index: number): Shape {
  const name = `shapes[${index}]`
  if (!isRecord(given)) throw new Error(`${name}: expected an object with a type`)
  const need = <T>(key: string, check: Check<T>): T => checked(`${name}.${key}`, check, given[key])
  const get = <T>(key: string, check: Check<T>, fallback: T): T => optional(`${name}.${key}`, check, given[key]) ?? fallback
  const type = need('type', oneOf(SHAPE_TYPES))
  return {
    type,
    ...Object.fromEntries(GEOMETRY[type].map(key => [key, need(key, number(/^[xy]/.test(key) ? -1e5 : 0, 1e5))])),
    color: get('color', colour, 'black'),
    fill: get('fill', colour, 'none'),
    strokeWidth: get('strokeWidth', number(0, 1000), given.fill && !given.color ? 0 : 2),
    text: type === 'text' ? need('text', content) : '',
    size: get('size', number(1, 2000), 24),
    font: get('font', oneOf(['sans-serif', 'serif', 'monospace']), 'sans-serif'),
  } as Shape
}

export function parseDrawing(given: Record<string, unknown>): Drawing {
  const mermaid = optional('mermaid', content, given.mermaid || undefined)
  const shapes = optional('shapes', listOf(shape => shape), given.shapes) ?? []
  if (Boolean(mermaid) === shapes.length > 0) throw new Error('give either shapes or mermaid')
  if (mermaid) return { mermaid }
  if (shapes.length > MAX_SHAPES) throw new Error(`shapes: expected at most ${MAX_SHAPES}, got ${shapes.length}`)
  return {
    width: optional('width', integer(1, MAX_SIDE), given.width) ?? 800,
    height: optional('height', integer(1, MAX_SIDE), given.height) ?? 600,
    background: optional('background', colour, given.background) ?? 'white',
    shapes: shapes.map(parseShape),
  }
}
