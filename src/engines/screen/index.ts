import type { Engine } from '../engine.ts'
import { borrowMeasures } from './borrow.ts'
import { chooseTranscripts } from './choose.ts'
import { findStretches } from './find.ts'
import { readStretches } from './read.ts'
import { Threads } from './threads.ts'
import { toRecognition } from './words.ts'

/** Our own small networks, trained on drawn screenshots. docs/model-card.md describes them. */
export function createScreenEngine(): Engine {
  let started: Threads | undefined
  async function close(): Promise<void> {
    await started?.close()
    started = undefined
  }
  async function load(): Promise<Threads> {
    if (started?.broken) await close()
    return (started ??= await Threads.start())
  }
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
