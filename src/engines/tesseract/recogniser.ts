import type { Worker as Thread } from 'node:worker_threads'
import { createWorker, OEM } from 'tesseract.js'
import { packageFile, runtimeFile } from '../../package.ts'
import { type Box, enclose, type Line, type Word } from '../../page.ts'
import { EngineUnavailable } from '../engine.ts'
import { bothChinese, joinWords, weightedMean } from '../lines.ts'

/** One tesseract.js thread, with one set of languages. */
export interface Recogniser {
  /** Boxes are in the pixels of `image`. Rejects if the thread is closed meanwhile. */
  recognise(image: Buffer, psm: number): Promise<Line[]>
  close(): Promise<void>
}

/** Images come black on white and at a known size, so tesseract need not try them inverted or guess their resolution. */
const SETTINGS = { preserve_interword_spaces: '1', tessedit_do_invert: '0', user_defined_dpi: '300' }

const toBox = ({ x0, y0, x1, y1 }: Tesseract.Bbox): Box => ({ x: x0, y: y0, width: x1 - x0, height: y1 - y0 })

function toLine(line: Tesseract.Line): Line {
  // Tesseract splits Chinese into words at will. Only the line's text tells which of them have a space before them.
  const words: Word[] = []
  let rest = line.text
  for (const { text, bbox, confidence } of line.words.filter(word => word.text.trim())) {
    const word = { text: text.trim(), box: toBox(bbox), confidence: confidence / 100 }
    const last = words.at(-1)
    if (last && rest.startsWith(text) && !bothChinese(last.text, text)) {
      Object.assign(last, {
        text: last.text + word.text,
        box: enclose([last.box, word.box]),
        confidence: Math.min(last.confidence!, word.confidence),
      })
    } else words.push(word)
    rest = rest.trimStart().slice(text.length)
  }
  return { text: joinWords(words), box: toBox(line.bbox), confidence: weightedMean(words, word => word.confidence!), words }
}

/** When a language fails to load, tesseract.js rejects the job and then resolves it, and the second answer throws uncatchably. */
function answerEachJobOnce(thread: Thread): void {
  const [handle] = thread.listeners('message') as [(message: unknown) => void]
  let rejected: string | undefined
  thread.removeAllListeners('message').on('message', (message: { jobId: string; status: string }) => {
    if (message.jobId === rejected) return
    if (message.status === 'reject') rejected = message.jobId
    handle(message)
  })
}

/** Each of `codes` is looked for in `folder`, and then in the package. Nothing is downloaded or written. */
export async function startRecogniser(codes: string[], folder: string): Promise<Recogniser> {
  // With no language yet, because a language that fails inside createWorker leaves its thread running, out of reach.
  const worker = await new Promise<Tesseract.Worker>((resolve, reject) => {
    createWorker([], OEM.LSTM_ONLY, {
      workerPath: runtimeFile('tesseract.js/src/worker-script/node/index.js'),
      cachePath: folder,
      cacheMethod: 'readOnly',
      langPath: packageFile('tessdata'),
      gzip: false,
      errorHandler: reject,
    }).then(resolve, reject)
  })
  // tesseract.js neither handles its thread's errors nor settles the jobs of a thread that has gone.
  const { worker: thread } = worker as unknown as { worker: Thread }
  answerEachJobOnce(thread)
  let failure = new Error('the tesseract thread ended')
  let failJob: ((error: Error) => void) | undefined
  let hasEnded = false
  thread.on('error', (error: Error) => (failure = error))
  thread.on('exit', () => {
    hasEnded = true
    failJob?.(failure)
  })
  const run = <T>(job: () => Promise<T>): Promise<T> =>
    new Promise((resolve, reject) => {
      if (hasEnded) return reject(failure)
      failJob = reject
      job().then(resolve, (reason: unknown) => reject(new Error(String(reason))))
    })
  async function close(): Promise<void> {
    hasEnded = true
    await thread.terminate()
  }

  try {
    await run(() => worker.setParameters({ debug_file: '/dev/null' }))
    // Alone first, because tesseract passes over a language that will not load as long as another does.
    for (const languages of new Set([codes[0], codes.join('+')])) await run(() => worker.reinitialize(languages, OEM.LSTM_ONLY))
  } catch (cause) {
    await close()
    throw new EngineUnavailable(`${codes[0]}.traineddata in ${folder} could not be loaded; replace it`, { cause })
  }

  return {
    close,
    async recognise(image, psm) {
      const settings = { ...SETTINGS, tessedit_pageseg_mode: String(psm) }
      const { data } = await run(() =>
        worker.recognize(image, settings as Partial<Tesseract.RecognizeOptions>, { text: false, blocks: true }),
      )
      return (data.blocks ?? [])
        .flatMap(block => block.paragraphs)
        .flatMap(({ lines }) => lines.map(toLine))
        .filter(line => line.text)
    },
  }
}
