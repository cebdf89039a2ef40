import { onTestFinished } from 'vitest'
import { parseConfig } from '../../src/config.ts'
import { Reader } from '../../src/reader/index.ts'

export const TICKET = { lane: 'test' }

/** A real reader that lasts as long as the test. */
export function startReader(config, options) {
  const reader = new Reader(parseConfig(config).config, options)
  onTestFinished(() => reader.close())
  return reader
}
