import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'
import { parseLanguages } from '../../src/engines/languages.ts'

export const NEVER = new AbortController().signal
export const inLanguage = language => ({ languages: parseLanguages(language), psm: 3 })
export const blank = (width, height) => ({ data: new Uint8Array(width * height * 3).fill(255), width, height })
export const texts = ({ lines }) => lines.map(line => line.text)

/** Removed after the test file. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'readshot-engines-'))
  afterAll(() => rmSync(folder, { recursive: true }))
  return folder
}
