import { readFileSync } from 'node:fs'
import { packageFile } from '../../src/package.ts'

export const pathOf = picture => packageFile('test/host/fixtures', `${picture}.png`)
export const bytesOf = picture => readFileSync(pathOf(picture))

/** What each picture says, line by line. */
export const LINES = JSON.parse(readFileSync(packageFile('test/host/fixtures/lines.json'), 'utf8'))
