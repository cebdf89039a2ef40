import { packageFile } from '../../package.ts'
import type { Line } from '../../page.ts'
import { type Engine, EngineUnavailable } from '../engine.ts'
import { isScreenScript, type Language, matchTag } from '../languages.ts'
import { createSystemEngine, type Picture } from '../system/engine.ts'
import { asBox, asList, asNumber, asRecord, asText } from '../system/reply.ts'
import { type Command, runHelper } from '../system/run.ts'

const OSASCRIPT: Command = ['/usr/bin/osascript', '-l', 'JavaScript']

/** The first language picks Vision's model. Every model also reads English, and the Chinese one reads nothing else. */
function orderLanguages(languages: readonly Language[], supported: string[]): string[] {
  const rank = (language: Language): number => (language.script === 'Latn' ? 2 : isScreenScript(language) ? 1 : 0)
  const tags = languages.toSorted((a, b) => rank(a) - rank(b)).flatMap(language => matchTag(language, supported) ?? [])
  return [
    ...new Set(tags[0]?.startsWith('zh') ? tags.filter(tag => /^(zh|en)\b/.test(tag)) : tags.filter(tag => !tag.startsWith('zh'))),
  ]
}

export function parseVisionLines(reply: unknown, { width, height }: Pick<Picture, 'width' | 'height'>): Line[] {
  return asList(reply)
    .map(asRecord)
    .map(line => {
      const text = asText(line.text)
      const box = asBox(line.box)
      return {
        // The Chinese model gives code full-width punctuation.
        text: /[\u3040-\u9fff]/.test(text) ? text : text.replace(/[\uff01-\uff5e]/g, wide => wide.normalize('NFKC')),
        box: { x: box.x * width, y: (1 - box.y - box.height) * height, width: box.width * width, height: box.height * height },
        confidence: asNumber(line.confidence),
      }
    })
}

export function createVisionEngine(
  interpreter: Command | undefined = process.platform === 'darwin' ? OSASCRIPT : undefined,
): Engine {
  return createSystemEngine(async connecting => {
    if (!interpreter) throw new Error('Vision is part of macOS')
    const helper: Command = [...interpreter, packageFile('src/engines/vision/helper.js')]
    const abilities = asRecord(await runHelper(helper, [], undefined, connecting))
    const supported = asList(abilities.languages).map(asText)
    const detect = Boolean(abilities.canDetect)
    return {
      maxSide: 8192,
      check(languages) {
        const missing = languages.filter(language => !matchTag(language, supported))
        const problems = missing.map(({ tag }) => `Vision on this macOS does not read ${tag}; it reads ${supported.join(', ')}`)
        if (missing.length === languages.length) throw new EngineUnavailable(problems.join('; '))
        return problems
      },
      async read(picture, languages, signal) {
        const settings = JSON.stringify({ languages: orderLanguages(languages, supported), detect })
        return parseVisionLines(await runHelper(helper, [settings], picture.png, signal), picture)
      },
    }
  })
}
