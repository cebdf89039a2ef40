// No heavy imports: the host process and the command line describe sources with this.
import type { Box } from '../page.ts'
import { Expected, isRecord, number } from '../values.ts'

/** Things that only exist on the user's desktop. */
export type Capture = { kind: 'clipboard' } | { kind: 'screen'; display?: string } | { kind: 'window'; window: string }

/** Where pixels come from. A PDF's `page` counts from 1. */
export type Source = ({ kind: 'image'; data: Uint8Array } | { kind: 'pdf'; data: Uint8Array; page: number } | Capture) & { region?: Box }

export interface WindowInfo {
  id: number
  app: string
  title: string
  frame: Box
}

export const MAX_PDF_PAGES: number = 5000

/** A file's bytes, whatever the file is called. Viewers allow blank space before a PDF's header. */
export function fromBytes(data: Uint8Array): Source {
  const isPdf = /^(?:[\s\0]|\xef\xbb\xbf)*%PDF-/.test(Buffer.from(data.subarray(0, 1024)).toString('latin1'))
  return isPdf ? { kind: 'pdf', data, page: 1 } : { kind: 'image', data }
}

/** `[x, y, width, height]`, the same in one string, or an object with those keys. */
export function region(value: unknown): Box {
  const given = isRecord(value) ? [value.x, value.y, value.width, value.height] : typeof value === 'string' ? value.match(/[^\s,[\]]+/g) : value
  if (!Array.isArray(given) || given.length !== 4) throw new Expected('x, y, width and height, in pixels')
  const [x, y, width, height] = given.map(number(-1e6, 1e6)) as [number, number, number, number]
  if (width <= 0 || height <= 0) throw new Expected('a width and a height above 0')
  return { x, y, width, height }
}

export type PageRanges = [first: number, last: number][]

/** `3`, `1-3,7`, or `5-` for the rest. */
export function pageRanges(value: unknown): PageRanges {
  return String(value).split(/[,，]/).map(part => {
    const [, first, dash, last] = /^(\d+)\s*(?:([-–~])\s*(\d*))?$/.exec(part.trim()) ?? []
    const range: PageRanges[number] = [Number(first), dash ? Number(last || Infinity) : Number(first)]
    if (!(range[0] >= 1 && range[1] >= range[0])) throw new Expected('page numbers from 1, such as 1-3,7')
    return range
  })
}

export function choosePages(ranges: PageRanges | undefined, count: number): number[] {
  const pages = new Set<number>()
  for (const [first, last] of ranges ?? [[1, Infinity]]) {
    if (first > count) throw new Error(`there is no page ${first}: the PDF has ${count}`)
    for (let page = first; page <= Math.min(last, count); page++) {
      if (pages.add(page).size > MAX_PDF_PAGES) throw new Error(`the PDF has ${count} pages; choose at most ${MAX_PDF_PAGES} at a time`)
    }
  }
  return [...pages]
}
