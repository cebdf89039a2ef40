import { LRUCache } from 'lru-cache'
import { FAILED_BLOCK, MISSING_BLOCK, toBlock } from '../block.ts'
import { codeOf, messageOf } from '../errors.ts'
import { SharedCache } from '../reader/cache.ts'
import type { Reader, Reading, ReadRequest, Ticket } from '../reader/index.ts'
import type { Source } from '../sources/source.ts'
import type { Context, ImageRef } from './types.ts'

interface Failure {
  block: string
  reason: string
  lane: string
  /** `held` until the user's next turn, then `due` for one more try, then `final`. */
  state: 'held' | 'due' | 'final'
}

/** What dsh 0.1.0 admits with no plugin, and so what providers are known to take. */
const HOST_DEFAULTS = { maxSide: 2000, maxBytes: 3.5 * 2 ** 20 }

function shrinkNotes({ originalDimensions: was, width, height }: ImageRef): string[] {
  if (!was || was.width * was.height <= width * height) return []
  return [`the host shrank this image from ${was.width}x${was.height} to ${width}x${height}, so small text may be wrong or missing`]
}

/** Reads images in the host's attachment store, and remembers how it went. */
export class Attachments {
  private readonly store: Context['attachments']
  private readonly reader: Reader
  private readonly readings: SharedCache<Reading>
  private readonly smallCopies: SharedCache<ImageRef>
  private readonly onRead: (reading: Reading, lane: string) => void
  private readonly announced = new WeakMap<Reading, Set<string>>()
  private readonly failures = new LRUCache<string, Failure>({ max: 2000 })

  /** `onRead` hears of each reading once for each lane that wants it. */
  constructor(store: Context['attachments'], reader: Reader, maxEntries: number, onRead: (reading: Reading, lane: string) => void) {
    this.onRead = onRead
    this.store = store
    this.reader = reader
    this.readings = new SharedCache(maxEntries)
    this.smallCopies = new SharedCache(maxEntries)
  }

  async source(ref: ImageRef, signal?: AbortSignal): Promise<Source> {
    return { kind: 'image', data: (await this.store.readImage(ref, signal)).data }
  }

  /** The id is a hash of the stored bytes, so a result never goes stale. */
  async read(ref: ImageRef, request: ReadRequest): Promise<Reading> {
    const key = JSON.stringify([ref.attachmentId, this.reader.options(request.options)])
    const reading = await this.readings.get(key, request.signal, signal =>
      this.reader.read(inTurn => this.source(ref, inTurn), { ...request, signal }),
    )
    const lanes = this.announced.get(reading) ?? new Set()
    if (!lanes.has(request.lane)) this.onRead(reading, request.lane)
    this.announced.set(reading, lanes.add(request.lane))
    return { ...reading, notes: [...reading.notes, ...shrinkNotes(ref)] }
  }

  /** The text that stands for an image. Rejects only when the ticket is aborted. */
  async block(ref: ImageRef | undefined, ticket: Ticket): Promise<string> {
    if (!ref?.attachmentId) return MISSING_BLOCK
    const earlier = this.failures.get(ref.attachmentId)
    if (earlier && earlier.state !== 'due') return earlier.block
    try {
      const block = toBlock(await this.read(ref, ticket))
      this.failures.delete(ref.attachmentId)
      return block
    } catch (error) {
      ticket.signal?.throwIfAborted()
      // The reason stays out of the block: text that changes would defeat the provider's prefix cache.
      const block = ['ATTACHMENT_NOT_FOUND', 'INVALID_ATTACHMENT_REF'].includes(String(codeOf(error))) ? MISSING_BLOCK : FAILED_BLOCK
      this.failures.set(ref.attachmentId, { block, reason: messageOf(error), lane: ticket.lane, state: earlier ? 'final' : 'held' })
      return block
    }
  }

  whyFailed(ref: ImageRef | undefined): string | undefined {
    return ref?.attachmentId ? this.failures.get(ref.attachmentId)?.reason : 'the message has no attachment'
  }

  forgetFailure(ref: ImageRef | undefined): void {
    if (ref) this.failures.delete(ref.attachmentId)
  }

  /** The user has started a turn in this chat with `fresh` images: each older failure gets its one more try. */
  allowRetries(lane: string, fresh: readonly (ImageRef | undefined)[]): void {
    this.failures.forEach((failure, id) => {
      if (failure.lane === lane && failure.state === 'held' && !fresh.some(ref => ref?.attachmentId === id)) failure.state = 'due'
    })
  }

  /** The image itself if a provider would take it, or else a smaller copy in the store. */
  async withinHostDefaults(ref: ImageRef, { lane, signal }: Ticket): Promise<ImageRef> {
    if (Math.max(ref.width, ref.height) <= HOST_DEFAULTS.maxSide && ref.bytes <= HOST_DEFAULTS.maxBytes) return ref
    return this.smallCopies.get(ref.attachmentId, signal, async shared => {
      const { bytes, mediaType } = await this.reader.downscale(inTurn => this.source(ref, inTurn), HOST_DEFAULTS, { lane, signal: shared })
      return this.store.saveImage({ data: bytes, mediaType })
    })
  }
}
