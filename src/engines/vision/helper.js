// JavaScript for Automation, run by osascript. With no argument it says what Vision can do.
// With settings as JSON, it reads the image on stdin. Boxes run from 0 to 1, from the bottom left.

ObjC.import('Foundation')
ObjC.import('Vision')

// oxlint-disable-next-line no-unused-vars -- osascript calls it
function run(argv) {
  const request = $.VNRecognizeTextRequest.alloc.init
  request.recognitionLevel = 0 // accurate
  const error = $()

  if (argv.length === 0) {
    const languages = request.respondsToSelector('supportedRecognitionLanguagesAndReturnError:')
      ? request.supportedRecognitionLanguagesAndReturnError(error)
      : $.VNRecognizeTextRequest.supportedRecognitionLanguagesForTextRecognitionLevelRevisionError(0, request.revision, error)
    const canDetect = request.respondsToSelector('setAutomaticallyDetectsLanguage:')
    return JSON.stringify({ languages: ObjC.deepUnwrap(languages), canDetect })
  }

  const settings = JSON.parse(argv[0])
  request.minimumTextHeight = 0
  request.usesLanguageCorrection = false
  if (settings.languages.length > 0) request.recognitionLanguages = $(settings.languages.map(tag => $(tag)))
  if (settings.detect) request.automaticallyDetectsLanguage = true

  const image = $.NSFileHandle.fileHandleWithStandardInput.readDataToEndOfFile
  const handler = $.VNImageRequestHandler.alloc.initWithDataOptions(image, $({}))
  if (!handler.performRequestsError($([request]), error)) throw new Error(ObjC.unwrap(error.localizedDescription))

  const lines = []
  for (const observation of ObjC.unwrap(request.results) || []) {
    const [best] = ObjC.unwrap(observation.topCandidates(1))
    const { origin, size } = observation.boundingBox
    const box = { x: origin.x, y: origin.y, width: size.width, height: size.height }
    if (best) lines.push({ text: ObjC.unwrap(best.string), confidence: best.confidence, box })
  }
  return JSON.stringify(lines)
}
