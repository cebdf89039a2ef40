import { createWorker, OEM, type PSM, type Worker } from 'tesseract.js'
import { encodePng } from '../../image/transform.ts'
import type { Box } from '../../page.ts'
import { packageFile, runtimeFile } from '../../package.ts'
import { type Engine, type EngineOptions, EngineUnavailable } from '../engine.ts'
import { findLanguageFolder, howToAdd } from './data.ts'

const toBox = ({ x0, y0, x1, y1 }: Tesseract.Bbox): Box => ({ x: x0, y: y0, width: x1 - x0, height: y1 - y0 })

export function createTesseractEngine(): Engine {
  let loaded: { key: string; worker: Worker } | undefined

  async function close(): Promise<void> {
    await loaded?.worker.terminate()
    loaded = undefined
  }

  async function prepare({ languages, tessdataDir }: EngineOptions): Promise<string[]> {
    const codes = languages.map(({ code }) => code)
    const found = codes.filter(code => findLanguageFolder(code, tessdataDir))
    const problems = codes.filter(code => !found.includes(code)).map(code => `no data for ${code}: ${howToAdd(code)}`)
    if (found.length === 0) throw new EngineUnavailable(problems.join('; '))
    const key = JSON.stringify([found, tessdataDir])
    if (loaded?.key === key) return problems
    await close()
    const worker = await createWorker([], OEM.LSTM_ONLY, {
      cachePath: findLanguageFolder(found.at(-1)!, tessdataDir),
      cacheMethod: 'readOnly',
      langPath: packageFile('tessdata'),
      gzip: false,
      workerPath: runtimeFile('tesseract.js/src/worker-script/node/index.js'),
      errorHandler: () => {},
    })
    loaded = { key, worker }
    await worker.reinitialize(found.join('+')).catch(async (cause: unknown) => {
      await close()
      throw new EngineUnavailable(`the data for ${found.join('+')} could not be loaded`, { cause })
    })
    return problems
  }

  return {
    prepare,
    close,
    async read(raster, options) {
      await prepare(options)
      const { worker } = loaded!
      await worker.setParameters({ debug_file: '/dev/null', tessedit_pageseg_mode: String(options.psm) as PSM })
      const { data } = await worker.recognize(await encodePng(raster), {}, { text: false, blocks: true })
      const lines = (data.blocks ?? []).flatMap(block => block.paragraphs).flatMap(paragraph => paragraph.lines)
      return {
        lines: lines.filter(line => line.text.trim()).map(line => ({
          text: line.text.trim(),
          box: toBox(line.bbox),
          confidence: line.confidence / 100,
          words: line.words.map(word => ({ text: word.text, box: toBox(word.bbox), confidence: word.confidence / 100 })),
        })),
      }
    },
  }
}
