import type { Engine } from '../engine.ts'
import { borrowMeasures } from './borrow.ts'
import { chooseTranscripts } from './choose.ts'
import { findStretches } from './find.ts'
import { readStretches } from './read.ts'
import { Threads } from './threads.ts'
import { toRecognition } from './words.ts'

/** Our own small networks, trained on drawn screenshots. docs/model-card.md describes them. */
export function createScreenEngine(): Engine {
  let started: Promise<Threads> | undefined
  async function close(): Promise<void> {
    const closing = started
    started = undefined
    await closing?.then(threads => threads.close(), () => {})
  }
  async function load(): Promise<Threads> {
    try {
      const threads = await (started ??= Threads.start())
      if (!threads.broken) return threads
    } catch (error) {
      started = undefined
      throw error
    }
    await close()
    return load()
  }
  // Starting takes longer than decoding an image, so it begins at once. A fault shows again when the engine is used.
  load().catch(() => {})
  return {
    async prepare() {
      await load()
      return []
    },
    async read(image, _options, signal) {
      const threads = await load()
      const found = await findStretches(threads, image, signal)
      const stretches = [...found, ...borrowMeasures(found)]
      return toRecognition(chooseTranscripts(await readStretches(threads, image, stretches, signal)))
    },
    close,
  }
}
