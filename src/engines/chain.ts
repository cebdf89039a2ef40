import { messageOf } from '../errors.ts'
import { rotate } from '../image/transform.ts'
import { sum } from '../numbers.ts'
import type { Line, Raster } from '../page.ts'
import type { EngineOptions } from './engine.ts'
import { isScreenScript, parseLanguages } from './languages.ts'
import { weightedMean } from './lines.ts'
import type { EngineName, ReadOptions } from './options.ts'
import { type EngineFactories, type EngineStatus, Roster } from './roster.ts'
import { type Attempt, doubt, isSteep, mayBeTurned, merge, merit, toAttempt, withoutGuesses } from './verdict.ts'

export type { EngineStatus }

export interface Reading {
  /** The engine that read most of the text. */
  engine: EngineName
  /** Empty for a blank image, which has no notes either. Boxes are on the image as turned by `turn`. */
  lines: Line[]
  /** Degrees clockwise by which the image was turned to read it. */
  turn: number
  confidence?: number
  /** Stable sentences for the model, without the `(OCR: …)` around them. */
  notes: string[]
}

export interface ReadControl {
  /** Cancels the read, which then rejects with the signal's reason. */
  signal?: AbortSignal
  /** When it runs out, the best read so far is returned; with none, the read rejects with a `TimeoutError`. */
  timeoutMs?: number
  /** Gets the best read so far before each search for a better one, which may hang or crash. */
  onInterim?: (reading: Reading) => Promise<void>
}

export interface Chain {
  read(raster: Raster, options: ReadOptions, control?: ReadControl): Promise<Reading>
  /** Let the first engine begin to load, without waiting until it is ready. */
  wake(options: ReadOptions): Promise<unknown>
  /** Load the first engine that works. */
  warm(options: ReadOptions): Promise<void>
  /** With `selfTest`, each engine also reads a known image. */
  status(options: ReadOptions, how?: { selfTest?: boolean }): Promise<EngineStatus[]>
  close(): Promise<void>
}

/** Up to this share of doubtful text, a read stands: the next engine would be slower, and seldom better. */
const ACCEPTED_DOUBT = 0.3
/** Past this, the memory that later engines still hold from another image is needed for this one. */
const LARGE_PIXELS = 4e6

const forEngines = ({ language, psm, tessdataDir }: ReadOptions): EngineOptions => ({
  languages: parseLanguages(language),
  psm,
  tessdataDir,
})

/** Whether an engine may read a script that an earlier one could not. Vision finds the language by itself. */
const addsScripts = (name: EngineName, { languages }: EngineOptions): boolean =>
  name === 'vision' || (name !== 'screen' && !languages.every(isScreenScript))

function toReading(attempt: Attempt, firstEngine: EngineName): Reading {
  const { claims, unread, turn } = withoutGuesses(attempt)
  const share = (name: EngineName): number => sum(claims.filter(({ engine }) => engine === name).map(({ text }) => text.length))
  const scored = claims.filter(claim => claim.confidence !== undefined)
  const what = claims.length > 0 ? 'some text in the image' : 'the image has text that'
  return {
    engine: [...new Set(claims.map(({ engine }) => engine))].sort((a, b) => share(b) - share(a))[0] ?? firstEngine,
    lines: claims.map(({ text, box, confidence, words }) => ({ text, box, confidence, words })),
    turn: turn < 0 ? turn + 360 : turn,
    confidence: scored.length > 0 ? weightedMean(scored, claim => claim.confidence!) : undefined,
    notes:
      unread.length > 0
        ? [`${what} could not be read; it may be unclear, or in a language that is not set up, which /ocr explains`]
        : [],
  }
}

export function createChain(factories: Partial<EngineFactories> = {}): Chain {
  const roster = new Roster(factories)

  /** Reports each improvement as it comes, so that a time-out or a failure loses nothing. */
  async function consult(
    name: EngineName,
    raster: Raster,
    options: EngineOptions,
    signal: AbortSignal,
    earlier: Attempt | undefined,
    report: (best: Attempt) => void,
    secure: () => Promise<void>,
  ): Promise<void> {
    const read = async (turned: Raster, turn: number): Promise<Attempt> =>
      toAttempt(name, await roster.read(name, turned, options, signal), turn)
    // The screen engine copes with skew, and must not wait for the search.
    const turn = earlier?.turn ?? (name === 'screen' ? 0 : (await import('./turns.ts')).findLevellingTurn(raster))
    const own = await read(await rotate(raster, turn), turn)
    const best = earlier ? merge(earlier, own) : own
    report(best)
    if (doubt(best) <= ACCEPTED_DOUBT && !mayBeTurned(best) && !isSteep(best)) return
    // The first engine has tried the turns. A later one repeats that only for text that the first could not have read.
    if (earlier && !(mayBeTurned(best) && mayBeTurned(own) && (addsScripts(name, options) || merit(best) <= 3))) return
    await secure()
    const turned = await (await import('./turns.ts')).tryTurns(raster, own, read)
    if (turned !== own && merit(turned) > merit(best) && (!earlier?.unread.length || doubt(turned) < ACCEPTED_DOUBT)) report(turned)
  }

  return {
    async read(raster, readOptions, { signal: cancel, timeoutMs, onInterim } = {}) {
      cancel?.throwIfAborted()
      const options = forEngines(readOptions)
      const deadline = performance.now() + (timeoutMs ?? Infinity)
      const failures: string[] = []
      let best: Attempt | undefined
      let firstEngine: EngineName | undefined
      let isOutOfTime = false
      function report(name: EngineName, improved: Attempt): void {
        best = improved
        firstEngine ??= name
      }
      async function secure(): Promise<void> {
        const soFar = onInterim && best && toReading(best, firstEngine!)
        if (soFar?.lines.length) await onInterim!(soFar)
      }

      if (raster.width * raster.height > LARGE_PIXELS) await roster.close(readOptions.engines[0])
      for (const name of readOptions.engines) {
        if (best && doubt(best) <= ACCEPTED_DOUBT && !(best.unread.length > 0 && addsScripts(name, options))) continue
        // A system's helper that hangs must leave time for the next engine.
        const mustShare = (name === 'vision' || name === 'windows') && name !== readOptions.engines.at(-1)
        const allowed = Math.max(0, deadline - performance.now()) / (mustShare ? 2 : 1)
        const controller = new AbortController()
        const stop = (): void => controller.abort(cancel?.reason)
        const timer = setTimeout(() => controller.abort(timeoutError()), Math.min(allowed, 2 ** 31 - 1))
        cancel?.addEventListener('abort', stop)
        try {
          await secure()
          await consult(name, raster, options, controller.signal, best, improved => report(name, improved), secure)
        } catch (error) {
          failures.push(`${name}: ${messageOf(error)}`)
          isOutOfTime = controller.signal.aborted && !mustShare
        } finally {
          clearTimeout(timer)
          cancel?.removeEventListener('abort', stop)
        }
        cancel?.throwIfAborted()
        if (isOutOfTime) break
      }

      const reading = best && toReading(best, firstEngine!)
      // An image is not known to be blank until the search has ended.
      if (isOutOfTime && !reading?.lines.length && !reading?.notes.length) throw timeoutError()
      if (!reading) throw new Error(`no engine could read the image (${failures.join('; ')})`)
      return reading
    },

    wake: ({ engines }) => roster.get(engines[0]!).catch(() => {}),

    async warm(options) {
      for (const name of options.engines) if ((await roster.check(name, forEngines(options), false)).state === 'ready') return
    },

    async status(options, { selfTest = false } = {}) {
      const statuses = await Promise.all(options.engines.map(name => roster.check(name, forEngines(options), selfTest)))
      // The others were loaded only to be checked.
      await roster.close(statuses.find(({ state }) => state === 'ready')?.name)
      return statuses
    },

    close: () => roster.close(),
  }
}

function timeoutError(): Error {
  return new DOMException('the time limit ran out', 'TimeoutError')
}
