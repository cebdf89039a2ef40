import { toBlock } from '../block.ts'
import { language, psm } from '../config.ts'
import type { EngineStatus } from '../engines/chain.ts'
import type { History } from '../history/index.ts'
import { checkByteCount } from '../image/limits.ts'
import type { Reading, ReadRequest } from '../reader/index.ts'
import { optional } from '../values.ts'
import type { Parts } from './parts.ts'
import type { ImageRef } from './types.ts'

export interface ServiceReadOptions {
  language?: string
  psm?: number
  signal?: AbortSignal
}

/** What other plugins get as `ctx.readshot`. They run with the user's rights, so nothing here asks for approval. */
export interface Readshot extends Pick<History, 'search' | 'snapshot' | 'scan'> {
  /** Read an image file's bytes, or an attachment. `block` is the text made safe for a model. */
  read(image: Uint8Array | ImageRef, options?: ServiceReadOptions): Promise<Reading & { block: string }>
  history: History['list']
  status(): Promise<{ engines: EngineStatus[]; problems: readonly string[] }>
}

declare module '@deepseek-ai/cordis' {
  interface Context {
    readshot: Readshot
  }
}

export function createService({ reader, attachments, history, problems }: Parts): Readshot {
  async function readBytes(data: Uint8Array, request: ReadRequest): Promise<Reading> {
    checkByteCount(data.length)
    const reading = await reader.read({ kind: 'image', data }, request)
    void history.record(reading, 'file')
    return reading
  }

  return {
    async read(image, given = {}) {
      const options = { language: optional('language', language, given.language), psm: optional('psm', psm, given.psm) }
      const request = { lane: 'service', signal: given.signal, options }
      const reading = await (image instanceof Uint8Array ? readBytes(image, request) : attachments.read(image, request))
      return { ...reading, block: toBlock(reading) }
    },
    search: (query, options) => history.search(query, options),
    history: options => history.list(options),
    snapshot: options => history.snapshot(options),
    scan: options => history.scan(options),
    status: async () => ({ engines: await reader.status(), problems }),
  }
}
