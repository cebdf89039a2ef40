// Checks for values that people and models type. Each returns the value, or throws what it expected.

export type Check<T> = (value: unknown) => T

export class Expected extends Error {}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function number(min: number, max: number): Check<number> {
  return value => {
    const parsed = typeof value === 'string' && value.trim() ? Number(value) : value
    if (typeof parsed !== 'number' || !(parsed >= min && parsed <= max)) throw new Expected(`a number from ${min} to ${max}`)
    return parsed
  }
}

export function integer(min: number, max: number): Check<number> {
  return value => {
    const parsed = typeof value === 'string' && value.trim() ? Number(value) : value
    if (typeof parsed !== 'number' || !Number.isInteger(parsed) || parsed < min || parsed > max) {
      throw new Expected(`a whole number from ${min} to ${max}`)
    }
    return parsed
  }
}

export function boolean(value: unknown): boolean {
  const word = typeof value === 'object' ? '' : String(value).trim().toLowerCase()
  if (['true', 'yes', 'on'].includes(word)) return true
  if (['false', 'no', 'off'].includes(word)) return false
  throw new Expected('true or false')
}

export function text(value: unknown): string {
  if ((typeof value !== 'string' && typeof value !== 'number') || !String(value).trim()) throw new Expected('some text')
  return String(value).trim()
}

export function oneOf<const T extends string>(choices: readonly T[]): Check<T> {
  return value => {
    const choice = choices.find(name => typeof value === 'string' && name === value.trim().toLowerCase())
    if (!choice) throw new Expected(`one of ${choices.join(', ')}`)
    return choice
  }
}

/** A list, or its items in one string with commas between them. */
export function listOf<T>(item: Check<T>, { min }: { min: number } = { min: 0 }): Check<T[]> {
  return value => {
    const items: unknown = typeof value === 'string' ? value.split(',') : value
    if (!Array.isArray(items) || items.length < min) throw new Expected(min > 0 ? 'a list that is not empty' : 'a list')
    return items.map(entry => item(entry))
  }
}

/** Run a check, and on failure throw a sentence that names the option, what was expected and what came. */
export function checked<T>(name: string, check: Check<T>, value: unknown): T {
  try {
    return check(value)
  } catch (cause) {
    if (!(cause instanceof Expected)) throw new Error(`${name}: ${(cause as Error).message}`, { cause })
    throw new Error(`${name}: expected ${cause.message}, got ${JSON.stringify(value)?.slice(0, 80) ?? 'nothing'}`, { cause })
  }
}

export function optional<T>(name: string, check: Check<T>, value: unknown): T | undefined {
  return value === undefined || value === null ? undefined : checked(name, check, value)
}
