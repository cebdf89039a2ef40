import { clip } from '../image/transform.ts'
import { type Box, enclose, type Line, type Word } from '../page.ts'

export interface Glyph {
  char: string
  box: Box
}

export interface PageText {
  lines: Line[]
  size: { width: number; height: number }
  /** False for right-to-left text, whose order geometry would get wrong. */
  leftToRight: boolean
}

const centre = ({ x, y, width, height }: Box): { x: number; y: number } => ({ x: x + width / 2, y: y + height / 2 })
const size = ({ width, height }: Box): number => Math.max(width, height)

function areApart(a: Box, b: Box): boolean {
  return Math.hypot(centre(a).x - centre(b).x, centre(a).y - centre(b).y) > 1.5 * Math.max(size(a), size(b))
}

function toWord(glyphs: Glyph[]): Word {
  const text = glyphs.map(({ char }) => char).join('')
  // PDFium may give the two halves of a surrogate pair separately.
  const centres = glyphs.filter(({ char }) => !/^[\udc00-\udfff]$/.test(char)).map(({ box }) => centre(box).x)
  return { text, box: enclose(glyphs.map(({ box }) => box)), confidence: 1, centres }
}

/** Lines of words of characters. PDFium gives them in reading order, with spaces and line ends among them. */
function group(glyphs: readonly Glyph[], area: Box, across?: 'x' | 'y'): Glyph[][][] {
  // Between form fields it gives only a space, wherever they are.
  const areOffLine = (a: Box, b: Box): boolean => across !== undefined && Math.abs(centre(a)[across] - centre(b)[across]) > 0.7 * Math.max(size(a), size(b))
  const rows: Glyph[][][] = []
  let previous: Glyph | undefined
  let gap: 'line' | 'word' | undefined
  for (const glyph of glyphs) {
    const { x, y } = centre(glyph.box)
    if (/[\r\n]/.test(glyph.char)) gap = 'line'
    else if (/[\s\p{Cc}]/u.test(glyph.char)) gap ??= 'word'
    else if (x >= area.x && y >= area.y && x <= area.x + area.width && y <= area.y + area.height) {
      if (!previous || gap === 'line' || (gap ? areOffLine : areApart)(previous.box, glyph.box)) rows.push([[]])
      else if (gap) rows.at(-1)!.push([])
      rows.at(-1)!.at(-1)!.push(glyph)
      previous = glyph
      gap = undefined
    }
  }
  return rows
}

export function toPageText(glyphs: readonly Glyph[], page: PageText['size'], region: Box | undefined): PageText {
  const area = clip(page, region ?? { x: 0, y: 0, ...page })
  const run = { x: 0, y: 0 }
  for (const word of group(glyphs, area).flat()) {
    const [first, last] = [centre(word[0]!.box), centre(word.at(-1)!.box)]
    run.x += last.x - first.x
    run.y += last.y - first.y
  }
  const sideways = Math.abs(run.y) > Math.abs(run.x)
  const turned = ({ x, y, width, height }: Box): Box =>
    ({ ...(run.y > 0 ? { x: y, y: page.width - x - width } : { x: page.height - y - height, y: x }), width: height, height: width })

  const lines = group(glyphs, area, sideways ? 'x' : 'y').map((row): Line => {
    const words = row.map(word => toWord(sideways ? word.map(({ char, box }) => ({ char, box: turned(box) })) : word))
    return { text: words.map(({ text }) => text).join(' '), box: enclose(words.map(({ box }) => box)), confidence: 1, words }
  })
  return { lines, size: page, leftToRight: sideways || run.x >= 0 }
}
