import { createRequire } from 'node:module'
import type { Sharp, SharpOptions } from 'sharp'

let library: ((input?: Uint8Array, options?: SharpOptions) => Sharp) | undefined

/** sharp, loaded on first use. That takes a sixth of a cold read, and the engine's threads can start meanwhile. */
export function sharp(input: Uint8Array, options?: SharpOptions): Sharp {
  // No image is decoded twice, so libvips' cache would only hold on to memory.
  if (!library) (library = createRequire(import.meta.url)('sharp')).cache(false)
  return library!(input, options)
}
