// Checks on what a helper printed. Each throws, so that a changed system API is a failure and never a blank image.

import type { Box } from '../../page.ts'

function expect<T>(value: unknown, isRight: boolean, wanted: string): T {
  if (!isRight) throw new Error(`the helper printed ${String(JSON.stringify(value)).slice(0, 60)} in place of ${wanted}`)
  return value as T
}

export const asList = (value: unknown): unknown[] => expect(value, Array.isArray(value), 'a list')
export const asRecord = (value: unknown): Record<string, unknown> =>
  expect(value, typeof value === 'object' && value !== null, 'an object')
export const asText = (value: unknown): string => expect(value, typeof value === 'string', 'text')
export const asNumber = (value: unknown): number => expect(value, Number.isFinite(value), 'a number')

export function asBox(value: unknown): Box {
  const { x, y, width, height } = asRecord(value)
  return { x: asNumber(x), y: asNumber(y), width: asNumber(width), height: asNumber(height) }
}
