import { join } from 'node:path'
import { sum } from '../../numbers.ts'
import { packageFile } from '../../package.ts'
import { type Box, enclose, type Line } from '../../page.ts'
import { type Engine, EngineUnavailable } from '../engine.ts'
import { cluster, coincide } from '../geometry.ts'
import { type Language, matchTag } from '../languages.ts'
import { joinWords, substance } from '../lines.ts'
import { createSystemEngine, type Picture } from '../system/engine.ts'
import { plausibility } from '../system/plausibility.ts'
import { asBox, asList, asNumber, asRecord, asText } from '../system/reply.ts'
import { type Command, runHelper } from '../system/run.ts'

type Size = Pick<Picture, 'width' | 'height'>

/** WinRT loads in Windows PowerShell 5.1, and not in the `pwsh` that may be on the path. */
const POWERSHELL: Command = [
  join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'WindowsPowerShell', 'v1.0', 'powershell.exe'),
  '-NoProfile', '-NonInteractive', '-InputFormat', 'None', '-ExecutionPolicy', 'Bypass', '-File',
]

const PACK_NAMES: Record<string, string> = { nor: 'nb-NO', ara: 'ar-SA', srp: 'sr-Cyrl-RS', srp_latn: 'sr-Latn-RS', bos: 'bs-Latn-BA' }

function howToInstall({ code, tag }: Language): string {
  const { language, region } = new Intl.Locale(tag).maximize()
  const pack = PACK_NAMES[code] ?? `${language}-${region}`
  return `no OCR pack for ${tag}; if Windows has one, this installs it from an administrator's PowerShell: ` +
    `Add-WindowsCapability -Online -Name "Language.OCR~~~${pack}~0.0.1.0"`
}

/** Windows gives boxes as if the text were level. On the image they lie `degrees` clockwise around its centre. */
function turnBack(box: Box, degrees: number, { width, height }: Size): Box {
  const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)]
  const [dx, dy] = [box.x + (box.width - width) / 2, box.y + (box.height - height) / 2]
  return { ...box, x: box.x + dx * (cos - 1) - dy * sin, y: box.y + dx * sin + dy * (cos - 1) }
}

/** The lines found in each language. */
export function parseWindowsReadings(reply: unknown, size: Size): Line[][] {
  return asList(reply).map(asRecord).map(({ angle, lines }) =>
    asList(lines).flatMap(line => {
      const words = asList(asRecord(line).words).map(asRecord).map(word => ({
        text: asText(word.text),
        box: turnBack(asBox(word.box), asNumber(angle ?? 0), size),
      }))
      return words.length > 0 ? { text: joinWords(words), box: enclose(words.map(word => word.box)), words } : []
    }),
  )
}

/** One Windows engine reads one language, and skips or garbles the rest. At each place, take the one that made most sense. */
function bestOfEach(readings: Line[][]): Line[] {
  const all = readings.flatMap((lines, language) => lines.map(line => ({ line, language })))
  const sense = (lines: Line[]): number => sum(lines.map(({ text }) => substance(text) * plausibility(text)))
  return cluster(all, ({ line }) => line.box, box => box, (a, b) => coincide(a.line.box, b.line.box)).flatMap(place =>
    readings
      .map((_, language) => place.filter(each => each.language === language).map(({ line }) => line))
      .reduce((best, other) => (best.length === 0 || sense(other) > sense(best) * 1.1 ? other : best)),
  )
}

export function createWindowsEngine(interpreter: Command | undefined = process.platform === 'win32' ? POWERSHELL : undefined): Engine {
  return createSystemEngine(async connecting => {
    if (!interpreter) throw new Error('Windows OCR is part of Windows')
    const helper: Command = [...interpreter, packageFile('src/engines/windows/helper.ps1')]
    const abilities = asRecord(await runHelper(helper, [], undefined, connecting))
    const installed = asList(abilities.languages).map(asText)
    return {
      maxSide: asNumber(abilities.maxSide),
      check(languages) {
        const problems = languages.filter(language => !matchTag(language, installed)).map(howToInstall)
        if (problems.length === languages.length) throw new EngineUnavailable(problems.join('; '))
        return problems
      },
      async read(picture, languages, signal) {
        const tags = new Set(languages.flatMap(language => matchTag(language, installed) ?? []))
        return bestOfEach(parseWindowsReadings(await runHelper(helper, [[...tags].join('+')], picture.png, signal), picture))
      },
    }
  })
}
