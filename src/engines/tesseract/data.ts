import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { packageFile } from '../../package.ts'

function systemFolders(): string[] {
  const { TESSDATA_PREFIX: prefix, ProgramFiles: programs, LOCALAPPDATA: local } = process.env
  const debian = '/usr/share/tesseract-ocr'
  return [
    ...(prefix ? [prefix, join(prefix, 'tessdata')] : []),
    ...(existsSync(debian) ? readdirSync(debian).map(version => join(debian, version, 'tessdata')) : []),
    ...['/usr/share/tesseract', '/usr/share', '/usr/local/share', '/opt/homebrew/share', '/opt/local/share'].map(
      share => join(share, 'tessdata'),
    ),
    ...(programs ? [join(programs, 'Tesseract-OCR', 'tessdata')] : []),
    ...(local ? [join(local, 'Programs', 'Tesseract-OCR', 'tessdata')] : []),
  ]
}

/** The first folder that has a language's data: the user's, then ours, then a system tesseract's. */
export function findLanguageFolder(code: string, tessdataDir?: string): string | undefined {
  const hasData = (folder: string): boolean => existsSync(join(folder, `${code}.traineddata`))
  return [...(tessdataDir ? [tessdataDir] : []), packageFile('tessdata')].find(hasData) ?? systemFolders().find(hasData)
}

export function howToAdd(code: string): string {
  return `put ${code}.traineddata from https://github.com/tesseract-ocr/tessdata_fast in a folder and set tessdataDir to it, ` +
    `or install it for a system tesseract (apt install tesseract-ocr-${code.replaceAll('_', '-')}, brew install tesseract-lang)`
}
