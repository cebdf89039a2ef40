import { encodePng, pad, resize } from '../../image/transform.ts'
import type { Line, Raster } from '../../page.ts'
import { type Engine, EngineUnavailable, type Recognition } from '../engine.ts'
import type { Language } from '../languages.ts'
import { placeLine, weightedMean } from '../lines.ts'
import { readInBands } from '../tiles.ts'
import { plausibility } from './plausibility.ts'

export interface Picture {
  png: Buffer
  width: number
  height: number
}

/** The OCR of an operating system, once asked what it can do. */
export interface System {
  maxSide: number
  /** What is missing for these languages. Throws `EngineUnavailable` if it can read none of them. */
  check(languages: readonly Language[]): string[]
  read(picture: Picture, languages: readonly Language[], signal: AbortSignal): Promise<Line[]>
}

/** Windows reads nothing in an image under about 40 pixels high, and both systems miss text that touches the edge. */
const MARGIN = 24
/** Vision shrinks anything much larger, and loses small text. */
const BAND_HEIGHT = 2500

/** Neither system says when it has guessed, so text that does not look like writing counts as unread. */
function vet(lines: Line[]): Recognition {
  const isPageOdd = weightedMean(lines, line => plausibility(line.text)) < 0.6
  const floor = isPageOdd ? 0.9 : 0.3
  // One odd word on an ordinary page is a key or a hash.
  const isReadable = (line: Line): boolean => plausibility(line.text) > floor || (!isPageOdd && !line.text.includes(' '))
  return { lines: lines.filter(isReadable), unread: lines.filter(line => !isReadable(line)).map(line => line.box) }
}

export function createSystemEngine(connect: (signal?: AbortSignal) => Promise<System>): Engine {
  let connected: System | undefined

  async function reconnect(signal?: AbortSignal): Promise<System> {
    try {
      return (connected = await connect(signal))
    } catch (cause) {
      signal?.throwIfAborted()
      throw new EngineUnavailable((cause as Error).message, { cause })
    }
  }

  return {
    prepare: async ({ languages }) => (await reconnect()).check(languages),
    close: async () => {},
    async read(whole: Raster, { languages }, signal) {
      const system = connected ?? (await reconnect(signal))
      system.check(languages)
      const room = system.maxSide - 2 * MARGIN
      const scale = Math.min(1, room / whole.width)
      const raster = scale < 1 ? await resize(whole, room, whole.height * scale) : whole
      const lines = await readInBands(raster, Math.min(room, Math.max(BAND_HEIGHT, raster.width)), async band => {
        const padded = await pad(band, MARGIN)
        const found = await system.read(
          { png: await encodePng(padded), width: padded.width, height: padded.height },
          languages,
          signal,
        )
        return found.filter(line => line.text.trim()).map(line => placeLine(line, 1, { x: -MARGIN, y: -MARGIN }))
      })
      return vet(lines.map(line => placeLine(line, 1 / scale, { x: 0, y: 0 })))
    },
  }
}
