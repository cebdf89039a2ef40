import { decode } from '../image/decode.ts'
import type { Raster } from '../page.ts'
import type { Source } from './source.ts'

export function load(source: Source): Promise<Raster> {
  return decode(source.data)
}
