import type { EngineStatus } from './engines/chain.ts'
import { HOW_TO_ADD_A_LANGUAGE } from './engines/languages.ts'

const bullets = (items: readonly string[], indent: string): string[] => items.map(item => `${indent}- ${item}`)

/** The lines that `/ocr` and `readshot doctor` share. */
export function describeStatus(engines: readonly EngineStatus[], problems: readonly string[]): string[] {
  return [
    'Engines, in order:',
    ...engines.flatMap(engine => [`- ${engine.name}: ${engine.state}`, ...bullets(engine.problems, '  ')]),
    problems.length > 0 ? 'Config problems:' : 'Config: no problems',
    ...bullets(problems, ''),
    HOW_TO_ADD_A_LANGUAGE,
  ]
}
