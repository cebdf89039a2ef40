import { toBlock } from '../block.ts'
import { language, psm } from '../config.ts'
import type { EngineStatus } from '../engines/chain.ts'
import { checkByteCount } from '../image/limits.ts'
import type { Reader, Reading } from '../reader/index.ts'
import { optional } from '../values.ts'
import type { Attachments } from './attachments.ts'
import type { ImageRef } from './types.ts'

export interface ServiceReadOptions {
  language?: string
  psm?: number
  signal?: AbortSignal
}

/** What other plugins get as `ctx.readshot`. */
export interface Readshot {
  /** Read an image file's bytes, or an attachment. `block` is the text made safe for a model. */
  read(image: Uint8Array | ImageRef, options?: ServiceReadOptions): Promise<Reading & { block: string }>
  status(): Promise<{ engines: EngineStatus[]; problems: readonly string[] }>
}

declare module '@deepseek-ai/cordis' {
  interface Context {
    readshot: Readshot
  }
}

export function createService(reader: Reader, attachments: Attachments, problems: readonly string[]): Readshot {
  return {
    async read(image, given = {}) {
      const options = { language: optional('language', language, given.language), psm: optional('psm', psm, given.psm) }
      const request = { lane: 'service', signal: given.signal, options }
      if (image instanceof Uint8Array) checkByteCount(image.length)
      const reading = await (image instanceof Uint8Array ? reader.read({ kind: 'image', data: image }, request) : attachments.read(image, request))
      return { ...reading, block: toBlock(reading) }
    },
    status: async () => ({ engines: await reader.status(), problems }),
  }
}
