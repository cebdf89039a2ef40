import type { Engine } from '../engine.ts'
import { borrowMeasures } from './borrow.ts'
import { chooseTranscripts } from './choose.ts'
import { findStretches } from './find.ts'
import { loadNetworks, type Networks, releaseNetworks } from './networks.ts'
import { readStretches } from './read.ts'
import { toRecognition } from './words.ts'

/** Our own small networks, trained on drawn screenshots. docs/model-card.md describes them. */
export function createScreenEngine(): Engine {
  let loaded: Networks | undefined
  const load = async (): Promise<Networks> => (loaded ??= await loadNetworks())
  return {
    async prepare() {
      await load()
      return []
    },
    async read(image, _options, signal) {
      const networks = await load()
      const found = await findStretches(networks.finder, image, signal)
      const stretches = [...found, ...borrowMeasures(found)]
      return toRecognition(chooseTranscripts(await readStretches(networks, image, stretches, signal)))
    },
    async close() {
      if (loaded) await releaseNetworks(loaded)
      loaded = undefined
    },
  }
}
