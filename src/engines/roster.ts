import { readFile } from 'node:fs/promises'
import { messageOf } from '../errors.ts'
import { decode } from '../image/decode.ts'
import { packageFile } from '../package.ts'
import type { Raster } from '../page.ts'
import { type Engine, type EngineOptions, EngineUnavailable, type Recognition } from './engine.ts'
import type { EngineName } from './options.ts'

export type EngineFactories = Record<EngineName, () => Engine | Promise<Engine>>

export interface EngineStatus {
  name: EngineName
  state: 'ready' | 'unavailable'
  problems: string[]
}

const FACTORIES: EngineFactories = {
  screen: async () => (await import('./screen/index.ts')).createScreenEngine(),
  vision: async () => (await import('./vision/index.ts')).createVisionEngine(),
  windows: async () => (await import('./windows/index.ts')).createWindowsEngine(),
  tesseract: async () => (await import('./tesseract/index.ts')).createTesseractEngine(),
}

const KNOWN_TEXT = 'The quick brown fox reads 2468 words'

/** The engines, each loaded on first use, and what has gone wrong with them. */
export class Roster {
  private readonly factories: EngineFactories
  private readonly engines = new Map<EngineName, Promise<Engine>>()
  /** By engine and options. Only a status check asks such an engine again. */
  private readonly unavailable = new Map<string, EngineUnavailable>()
  private readonly lastFailures = new Map<EngineName, string>()

  constructor(factories: Partial<EngineFactories>) {
    this.factories = { ...FACTORIES, ...factories }
  }

  get(name: EngineName): Promise<Engine> {
    if (!this.engines.has(name)) this.engines.set(name, Promise.resolve().then(this.factories[name]))
    return this.engines.get(name)!.catch((cause: unknown) => {
      this.engines.delete(name)
      throw new EngineUnavailable(messageOf(cause), { cause })
    })
  }

  private async use<T>(name: EngineName, options: EngineOptions, job: (engine: Engine) => Promise<T>): Promise<T> {
    const known = this.unavailable.get(keyOf(name, options))
    if (known) throw known
    try {
      return await job(await this.get(name))
    } catch (error) {
      if (error instanceof EngineUnavailable) this.unavailable.set(keyOf(name, options), error)
      throw error
    }
  }

  async read(name: EngineName, raster: Raster, options: EngineOptions, signal: AbortSignal): Promise<Recognition> {
    signal.throwIfAborted()
    try {
      const recognition = await this.use(name, options, engine => engine.read(raster, options, signal))
      this.lastFailures.delete(name)
      return recognition
    } catch (error) {
      const cause: unknown = signal.aborted ? signal.reason : error
      const isCancelled = signal.aborted && (cause as Error | undefined)?.name !== 'TimeoutError'
      if (!isCancelled && !(error instanceof EngineUnavailable)) this.lastFailures.set(name, messageOf(cause))
      throw cause
    }
  }

  async check(name: EngineName, options: EngineOptions, selfTest: boolean): Promise<EngineStatus> {
    this.unavailable.delete(keyOf(name, options))
    try {
      const problems = await this.use(name, options, engine => engine.prepare(options))
      if (selfTest) {
        const known = await decode(await readFile(packageFile('src/engines/known.png')))
        const { lines } = await this.read(name, known, { ...options, psm: 3 }, new AbortController().signal)
        const text = lines.map(line => line.text).join(' ')
        // Digits are all that the models of every script have in common.
        const wanted = options.languages.some(({ script }) => script === 'Latn') ? KNOWN_TEXT : '2468'
        if (!text.includes(wanted)) throw new Error(`it read "${text}" in an image that says "${KNOWN_TEXT}"`)
      }
      const failure = this.lastFailures.get(name)
      return { name, state: 'ready', problems: failure ? [...problems, `its last read failed: ${failure}`] : problems }
    } catch (error) {
      return { name, state: 'unavailable', problems: [messageOf(error)] }
    }
  }

  /** Unload every engine but `kept`. They load again when asked for. */
  async close(kept?: EngineName): Promise<void> {
    await Promise.allSettled([...this.engines].map(async ([name, engine]) => name !== kept && (await engine).close()))
  }
}

function keyOf(name: EngineName, { languages, tessdataDir }: EngineOptions): string {
  return JSON.stringify([name, languages, tessdataDir])
}
