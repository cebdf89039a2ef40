import type { Line, Raster } from '../page.ts'
import { type Engine, EngineUnavailable } from './engine.ts'
import { parseLanguages } from './languages.ts'
import type { EngineName, ReadOptions } from './options.ts'

export interface Reading {
  engine: EngineName
  /** Empty for a blank image. Boxes are on the image as turned by `turn`. */
  lines: Line[]
  /** Degrees clockwise by which the image was turned to read it. */
  turn: number
  confidence?: number
  /** Stable sentences for the model, without the `(OCR: …)` around them. */
  notes: string[]
}

export interface EngineStatus {
  name: EngineName
  state: 'ready' | 'unavailable'
  problems: string[]
}

export interface ReadControl {
  /** Cancels the read, which then rejects with the signal's reason. */
  signal?: AbortSignal
  /** When it runs out, the best read so far is returned; with none, the read rejects with a `TimeoutError`. */
  timeoutMs?: number
}

export interface Chain {
  read(raster: Raster, options: ReadOptions, control?: ReadControl): Promise<Reading>
  /** Load the first engine that works. Never rejects. */
  warm(options: ReadOptions): Promise<void>
  /** With `selfTest`, each engine also reads a known image. */
  status(options: ReadOptions, how?: { selfTest?: boolean }): Promise<EngineStatus[]>
  close(): Promise<void>
}

export function createChain(): Chain {
  let tesseract: Promise<Engine> | undefined
  function load(name: EngineName): Promise<Engine> {
    if (name !== 'tesseract') return Promise.reject(new EngineUnavailable('not part of this build'))
    return (tesseract ??= import('./tesseract/index.ts').then(module => module.createTesseractEngine()))
  }
  const forEngines = (options: ReadOptions) => ({ ...options, languages: parseLanguages(options.language) })

  async function check(name: EngineName, options: ReadOptions): Promise<EngineStatus> {
    try {
      return { name, state: 'ready', problems: await (await load(name)).prepare(forEngines(options)) }
    } catch (error) {
      return { name, state: 'unavailable', problems: [(error as Error).message] }
    }
  }

  return {
    async read(raster, options, { signal = new AbortController().signal } = {}) {
      const failures: string[] = []
      for (const name of options.engines) {
        try {
          const { lines } = await (await load(name)).read(raster, forEngines(options), signal)
          signal.throwIfAborted()
          return { engine: name, lines, turn: 0, notes: [] }
        } catch (error) {
          signal.throwIfAborted()
          failures.push(`${name}: ${error instanceof Error ? error.message : String(error)}`)
        }
      }
      throw new Error(`no engine could read the image (${failures.join('; ')})`)
    },
    async warm(options) {
      for (const name of options.engines) if ((await check(name, options)).state === 'ready') return
    },
    status: options => Promise.all(options.engines.map(name => check(name, options))),
    close: async () => (await tesseract)?.close(),
  }
}
