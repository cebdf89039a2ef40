import type { Box, Line, Raster } from '../page.ts'
import type { Language } from './languages.ts'

export interface EngineOptions {
  languages: readonly Language[]
  psm: number
  tessdataDir?: string
}

/** What one engine made of one image. With no lines and nothing unread, the image is blank. */
export interface Recognition {
  lines: Line[]
  /** Text that the engine saw but cannot read: another script, or upside down. It is not in `lines`. */
  unread?: Box[]
  /** Those of `lines` that look photographed or handwritten, which another engine may read better. */
  photoLike?: Line[]
}

/** An engine loads what it needs on first use, and is given one call at a time. */
export interface Engine {
  /** Get ready to read. Throws `EngineUnavailable`; resolves to lesser problems, each a sentence with its remedy. */
  prepare(options: EngineOptions): Promise<string[]>
  /** Throws `EngineUnavailable`, or any other error if only this read failed. Stops soon after `signal` aborts. */
  read(raster: Raster, options: EngineOptions, signal: AbortSignal): Promise<Recognition>
  /** Give back threads and memory. The engine may be used again. */
  close(): Promise<void>
}

/** The engine cannot work on this machine with these options, so the chain does not ask it again. */
export class EngineUnavailable extends Error {
  override readonly name = 'EngineUnavailable'
}
