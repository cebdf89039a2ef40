// Usage: node osascript.mjs SCENE SCRIPT [ARGUMENT...]
// Runs a JavaScript for Automation script against the parts of Foundation and Vision that Apple documents, in the forms
// that the bridge gives them. SCENE is a JSON file that says what Vision "sees"; the request is logged beside it.
import { readFileSync, writeFileSync } from 'node:fs'
import { runInNewContext } from 'node:vm'

const [scenePath, script, ...argv] = process.argv.slice(2)
const { macOS = 14, languages, observations = [], failure } = JSON.parse(readFileSync(scenePath, 'utf8'))

/** An Objective-C object, as opposed to a JavaScript value. */
class Wrapped {
  constructor(js) {
    this.js = js
  }
}

const unwrap = value => (value instanceof Wrapped ? value.js : value)
const deepUnwrap = value => (Array.isArray(unwrap(value)) ? unwrap(value).map(deepUnwrap) : unwrap(value))
const $ = value => new Wrapped(value)

function object(value) {
  if (!(value instanceof Wrapped)) throw new TypeError('expected an Objective-C object')
  return value.js
}

function createRequest() {
  const since = { 'supportedRecognitionLanguagesAndReturnError:': 12, 'setAutomaticallyDetectsLanguage:': 13 }
  // Sealed, so that a property which this macOS lacks, or a misspelt one, is never recorded.
  return Object.seal({
    recognitionLevel: 0,
    recognitionLanguages: $([$('en-US')]),
    usesLanguageCorrection: true,
    minimumTextHeight: 1 / 32,
    revision: macOS >= 13 ? 3 : 2,
    results: $(),
    respondsToSelector: selector => macOS >= since[selector],
    ...(macOS >= 12 && { supportedRecognitionLanguagesAndReturnError: () => $(languages.map($)) }),
    ...(macOS >= 13 && { automaticallyDetectsLanguage: false }),
  })
}

function createHandler(data, options) {
  object(options)
  const png = object(data)
  return {
    performRequestsError(requests, error) {
      const [request] = object(requests)
      const tags = object(request.recognitionLanguages).map(object)
      const problem = failure ?? (png.toString('latin1', 1, 4) !== 'PNG' ? 'not an image' : tags.find(tag => !languages.includes(tag)))
      if (problem) error.localizedDescription = $(problem)
      if (problem) return false
      const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)]
      writeFileSync(`${scenePath}.log`, `${JSON.stringify({ ...request, recognitionLanguages: tags, width, height })}\n`, { flag: 'a' })
      request.results = $(observations.map(({ text, confidence, box }) => ({
        topCandidates: count => $([{ string: $(text), confidence }].slice(0, count)),
        boundingBox: {
          origin: { x: box.x / width, y: 1 - (box.y + box.height) / height },
          size: { width: box.width / width, height: box.height / height },
        },
      })))
      return true
    },
  }
}

const frameworks = {
  Foundation: {
    NSFileHandle: { fileHandleWithStandardInput: { get readDataToEndOfFile() { return $(readFileSync(0)) } } },
  },
  Vision: {
    VNImageRequestHandler: { alloc: { initWithDataOptions: createHandler } },
    VNRecognizeTextRequest: {
      alloc: { get init() { return createRequest() } },
      supportedRecognitionLanguagesForTextRecognitionLevelRevisionError: () => $(languages.map($)),
    },
  },
}

try {
  const ObjC = { import: name => Object.assign($, frameworks[name]), unwrap, deepUnwrap }
  console.log(runInNewContext(`${readFileSync(script, 'utf8')}\nrun`, { $, ObjC })(argv))
} catch (error) {
  console.error(`${script}: execution error: Error: ${error.message} (-2700)`)
  process.exitCode = 1
}
