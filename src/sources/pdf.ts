// PDFium's own C functions: the library's wrapper gives no character positions, and closes a page only by drawing it.
import { PDFiumModule } from '@hyzyla/pdfium'
import { flatten } from '../image/flatten.ts'
import type { Box, Raster } from '../page.ts'
import { type Glyph, type PageText, toPageText } from './pdf-text.ts'

type Pdfium = Record<`_FPDF${string}`, (...args: number[]) => number> & {
  HEAPU8: Uint8Array
  wasmExports: { malloc(bytes: number): number; free(pointer: number): void }
}

const PIXELS_PER_POINT = 200 / 72
const MAX_PAGE_PIXELS = 16e6
const [ERROR_PASSWORD, ERROR_SECURITY] = [4, 5]
const IMAGE_OBJECT = 3
const [FREE_TEXT, FORM_FIELD] = [3, 20]
const FLATTENED = 1
const [DRAW_ANNOTATIONS, RGBA_ORDER] = [0x01, 0x10]
/** A scan that has only a stamp or a page number as text has fewer characters than this. */
const STAMP_CHARS = 200

const pdfium = (await PDFiumModule({})) as unknown as Pdfium
const call = (name: string, ...args: number[]): number => pdfium[`_FPDF${name}`]!(...args)
const { malloc, free } = pdfium.wasmExports
call('_InitLibrary')

const scratch = malloc(24)
// The heap's buffer is replaced whenever it grows.
const floats = (): Float32Array => new Float32Array(pdfium.HEAPU8.buffer, scratch, 4)
let open: { document: number; bytes: number } | undefined

/** Make this the document that pages are read from, and return its page count. */
export function openPdf(data: Uint8Array): number {
  if (open) {
    call('_CloseDocument', open.document)
    free(open.bytes)
    open = undefined
  }
  const bytes = malloc(data.length)
  pdfium.HEAPU8.set(data, bytes)
  const document = call('_LoadMemDocument', bytes, data.length, 0)
  if (!document) {
    const encrypted = [ERROR_PASSWORD, ERROR_SECURITY].includes(call('_GetLastError'))
    free(bytes)
    throw new Error(encrypted ? 'the PDF is encrypted; it needs a copy saved without the password' : 'the PDF is damaged or cut short')
  }
  open = { document, bytes }
  return call('_GetPageCount', document)
}

function withPage<T>(number: number, use: (page: number, width: number, height: number) => T): T {
  const page = call('_LoadPage', open!.document, number - 1)
  if (!page) throw new Error(`page ${number} of the PDF is damaged`)
  try {
    const [width, height] = [call('_GetPageWidth', page), call('_GetPageHeight', page)]
    const scale = Math.min(PIXELS_PER_POINT, Math.sqrt(MAX_PAGE_PIXELS / (width * height)))
    return use(page, Math.ceil(width * scale), Math.ceil(height * scale))
  } finally {
    call('_ClosePage', page)
  }
}

export function renderPage(number: number): Raster {
  return withPage(number, (page, width, height) => {
    const bitmap = call('Bitmap_Create', width, height, 1)
    if (!bitmap) throw new Error(`page ${number} of the PDF is too large to draw`)
    try {
      call('Bitmap_FillRect', bitmap, 0, 0, width, height, 0xffffffff)
      call('_RenderPageBitmap', bitmap, page, 0, 0, width, height, 0, DRAW_ANNOTATIONS | RGBA_ORDER)
      const start = call('Bitmap_GetBuffer', bitmap)
      return flatten(pdfium.HEAPU8.slice(start, start + width * height * 4), width, height)
    } finally {
      call('Bitmap_Destroy', bitmap)
    }
  })
}

function isMostlyPictures(page: number): boolean {
  let area = 0
  for (let index = call('Page_CountObjects', page) - 1; index >= 0; index--) {
    const object = call('Page_GetObject', page, index)
    if (call('PageObj_GetType', object) !== IMAGE_OBJECT) continue
    call('PageObj_GetBounds', object, scratch, scratch + 4, scratch + 8, scratch + 12)
    const [left, bottom, right, top] = floats()
    area += (right! - left!) * (top! - bottom!)
  }
  return area > (call('_GetPageWidth', page) * call('_GetPageHeight', page)) / 2
}

/** Form fields and typed comments lie over a page, and are not in its text. Returns whether any were moved into it. */
function mergeEntries(page: number): boolean {
  const hasEntries = Array.from({ length: call('Page_GetAnnotCount', page) }).some((_, index) => {
    const annotation = call('Page_GetAnnot', page, index)
    const kind = call('Annot_GetSubtype', annotation)
    call('Page_CloseAnnot', annotation)
    return kind === FREE_TEXT || kind === FORM_FIELD
  })
  if (!hasEntries) return false
  // A field may hold only a value. Drawing the page, however small, gives it an appearance.
  const bitmap = call('Bitmap_Create', 1, 1, 1)
  call('_RenderPageBitmap', bitmap, page, 0, 0, 1, 1, 0, DRAW_ANNOTATIONS)
  call('Bitmap_Destroy', bitmap)
  return call('Page_Flatten', page, 0) === FLATTENED
}

/** A page's own text, placed as on its drawing. Undefined if it has none worth having, and must be read by sight. */
export function ownText(number: number, region: Box | undefined): PageText | undefined {
  const printed = printedText(number, region)
  // Entries alone do not count: the form under them may be a scan.
  return printed && withPage(number, mergeEntries) ? printedText(number, region) : printed
}

function printedText(number: number, region: Box | undefined): PageText | undefined {
  return withPage(number, (page, width, height) => {
    // Device positions are whole numbers, so ask for them on a finer grid.
    const FINE = 16
    const toPixels = (x: number, y: number): [number, number] => {
      call('_PageToDevice', page, 0, 0, width * FINE, height * FINE, 0, x, y, scratch + 16, scratch + 20)
      const point = new Int32Array(pdfium.HEAPU8.buffer, scratch + 16, 2)
      return [point[0]! / FINE, point[1]! / FINE]
    }
    const text = call('Text_LoadPage', page)
    const glyphs: Glyph[] = []
    let unmapped = 0
    for (let index = 0, count = call('Text_CountChars', text); index < count; index++) {
      call('Text_GetLooseCharBox', text, index, scratch)
      const [left, top, right, bottom] = floats()
      const [[x1, y1], [x2, y2]] = [toPixels(left!, top!), toPixels(right!, bottom!)]
      const box = { x: Math.min(x1, x2), y: Math.min(y1, y2), width: Math.abs(x2 - x1), height: Math.abs(y2 - y1) }
      glyphs.push({ char: call('Text_IsHyphen', text, index) === 1 ? '-' : String.fromCodePoint(call('Text_GetUnicode', text, index)), box })
      unmapped += Number(call('Text_HasUnicodeMapError', text, index) === 1)
    }
    call('Text_ClosePage', text)
    const visible = glyphs.filter(({ char }) => char.trim()).length
    if (visible === 0 || unmapped > visible / 5 || (visible < STAMP_CHARS && isMostlyPictures(page))) return undefined
    const found = toPageText(glyphs, { width, height }, region)
    // A region with none of the page's text may be a figure.
    return found.lines.length > 0 ? found : undefined
  })
}
