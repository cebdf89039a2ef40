import { readFileSync } from 'node:fs'
import { assetFiles } from '../assets.ts'
import type { Face } from './face.ts'
import { faceIn } from './fonts.ts'
import type { Random } from './random.ts'

export interface Icon {
  face: Face
  character: string
}

const SETS: [string, RegExp, RegExp][] = [
  ['fonts-materialdesignicons-webfont', /\.ttf$/, /materialdesignicons\.css$/],
  ['fonts-font-awesome', /\.ttf$/, /font-awesome\.css$/],
  ['@vscode/codicons', /\.ttf$/, /dist\/codicon\.css$/],
  ['bootstrap-icons', /\.woff$/, /bootstrap-icons\.css$/],
  ['boxicons@2.1.4', /\.ttf$/, /css\/boxicons\.css$/],
  ['devicons@1.8.0', /\.ttf$/, /css\/devicons\.css$/],
]
/** An icon that is a letter or a sign cannot be told from text, so it would teach the reader to drop text. */
const LOOKS_LIKE_TEXT = /alpha|numer|format|type|currency|roman|text|case|123|hash|pound|percent|slash|brace|bracket|paren|quote|asterisk|regex|code|bold|italic|font|header|usd|dollar|eur|gbp|jpy|-(at|plus|add|minus|dash|remove|equal|question|help|exclamation|info|dot|arrow-(left|right|up|down))(-lg)?$/
const EVERYDAY = /-(chevron|caret|folder|file|check|checkbox|square|circle|radiobox|close|x|search|magnify|gear|cog|settings|home|house|warning|error|triangle|menu|chrome|window|terminal|console|git|github|book|list|lock)(-\w+)?$/

export function loadIcons(): (random: Random) => Icon {
  const sets = SETS.map(([name, font, css]) => {
    const face = faceIn(name, font)
    const rules = [...readFileSync(assetFiles(name, css)[0]!, 'utf8').matchAll(/\.([\w-]+)::?before\s*\{\s*content:\s*["']\\(\w+)/g)]
    const icons = rules.map(([, title, code]) => ({ title: title!, face, character: String.fromCodePoint(parseInt(code!, 16)) }))
      .filter(({ title, character }) => !LOOKS_LIKE_TEXT.test(title) && face.has(character))
    return [icons, icons.filter(({ title }) => EVERYDAY.test(title))]
  }).flat().filter(icons => icons.length > 0)
  const emoji = faceIn('fonts-noto-color-emoji')
  const pictographs = Array.from({ length: 0x400 }, (_, index) => String.fromCodePoint(0x1f300 + index)).concat([...'✅❌⚡✨⭐'])
  sets.push(pictographs.filter(character => emoji.has(character)).map(character => ({ title: '', face: emoji, character })))
  return random => random.pick(random.pick(sets))
}
