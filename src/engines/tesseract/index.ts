import { type Engine, type EngineOptions, EngineUnavailable } from '../engine.ts'
import { findLanguageFolder, howToAdd } from './data.ts'
import { type Model, readPage } from './page.ts'
import type { Recogniser } from './recogniser.ts'

interface LazyModel extends Model {
  load(): Promise<Recogniser>
}

/** A thread's WebAssembly memory only grows, so it is replaced after about this many bytes of images. */
const BYTES_PER_THREAD = 400e6

export function createTesseractEngine(): Engine {
  const threads = new Map<string, Promise<Recogniser>>()
  /** Files that would not load, and why. They are tried again only by `prepare`. */
  const broken = new Map<string, string>()
  let bytesRead = 0
  let closed: Promise<unknown> | undefined

  async function close(): Promise<void> {
    closed = Promise.allSettled([closed, ...[...threads.values()].map(async thread => (await thread).close())]).then(() => {})
    threads.clear()
    bytesRead = 0
    await closed
  }

  /** The languages that have data, English first. None is loaded until it is asked to read. */
  function findModels({ languages, tessdataDir }: EngineOptions, signal?: AbortSignal): { models: LazyModel[]; missing: string[] } {
    const hasEnglish = languages.some(({ code }) => code === 'eng')
    const missing: string[] = []
    const models = languages.toSorted((a, b) => Number(b.code === 'eng') - Number(a.code === 'eng')).flatMap(language => {
      const folder = findLanguageFolder(language.code, tessdataDir)
      if (!folder) {
        missing.push(`no data for ${language.code}: ${howToAdd(language.code)}`)
        return []
      }
      // English goes beside each other language, for the lines that mix them.
      const codes = hasEnglish && language.code !== 'eng' ? [language.code, 'eng'] : [language.code]
      const key = JSON.stringify([codes, folder])
      function load(): Promise<Recogniser> {
        if (broken.has(key)) return Promise.reject(new EngineUnavailable(broken.get(key)))
        if (!threads.has(key)) threads.set(key, import('./recogniser.ts').then(module => module.startRecogniser(codes, folder!)))
        const thread = threads.get(key)!
        return thread.catch((error: Error) => {
          if (threads.get(key) === thread) threads.delete(key)
          if (error instanceof EngineUnavailable) broken.set(key, error.message)
          throw error
        })
      }
      const recognise: Model['recognise'] = async (image, psm) => {
        signal?.throwIfAborted()
        bytesRead += image.length
        return (await load()).recognise(image, psm)
      }
      return { language, load, recognise }
    })
    if (models.length === 0) throw new EngineUnavailable(missing.join('; '))
    return { models, missing }
  }

  return {
    close,
    async prepare(options) {
      broken.clear()
      const { models, missing } = findModels(options)
      await models[0]!.load()
      const problems = [...missing]
      for (const model of models.slice(1)) await model.load().catch((error: Error) => problems.push(error.message))
      return problems
    },
    async read(raster, options, signal) {
      signal.throwIfAborted()
      let stop!: () => void
      const aborted = new Promise<never>((_, reject) => (stop = () => reject(signal.reason)))
      signal.addEventListener('abort', stop)
      try {
        return await Promise.race([aborted, readPage(raster, findModels(options, signal).models, options.psm, signal)])
      } catch (error) {
        // After an abort the threads are still busy, and a trap in WebAssembly leaves their memory in an unknown state.
        void close()
        throw error
      } finally {
        signal.removeEventListener('abort', stop)
        if (bytesRead > BYTES_PER_THREAD) await close()
      }
    },
  }
}
