import { resolve } from 'node:path'
import { parseLanguages } from './engines/languages.ts'
import { defaultEngines, ENGINE_NAMES, type EngineName, type ReadOptions } from './engines/options.ts'
import { messageOf } from './errors.ts'
import { expandHome } from './paths.ts'
import { boolean, type Check, checked, integer, isRecord, listOf, oneOf, text } from './values.ts'

export interface Config extends ReadOptions {
  timeoutMs: number
  maxCacheEntries: number
  maxChars: number
  passthrough: boolean
  keepPicture: boolean
}

export interface Settings {
  config: Config
  /** One sentence for each value that was ignored. */
  problems: string[]
}

/** The longest delay that a timer can hold. */
const MAX_DELAY_MS = 2 ** 31 - 1

export function language(value: unknown): string {
  const names = Array.isArray(value) ? value.map(text).join('+') : text(value)
  parseLanguages(names)
  return names
}

export const psm: Check<number> = integer(0, 13)
export const engines: Check<EngineName[]> = value => [...new Set(listOf(oneOf(ENGINE_NAMES), { min: 1 })(value))]

const spelling = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '')

/** One mapping of the config. Keys match in any letter case, and those that nobody asks for are reported. */
class Section {
  private readonly unread: Map<string, unknown>
  private readonly prefix: string
  private readonly problems: string[]

  constructor(value: unknown, name: string, problems: string[]) {
    this.unread = new Map(isRecord(value) ? Object.entries(value) : [])
    this.prefix = name && `${name}.`
    this.problems = problems
    if (value !== undefined && value !== null && !isRecord(value)) {
      problems.push(`${name || 'config'}: expected "key: value" lines; using the defaults`)
    }
  }

  take(name: string): unknown {
    const key = this.unread.has(name) ? name : [...this.unread.keys()].find(given => spelling(given) === spelling(name)) ?? name
    const value = this.unread.get(key)
    this.unread.delete(key)
    return value ?? undefined
  }

  get<T>(name: string, check: Check<T>, fallback: T): T {
    const value = this.take(name)
    try {
      return value === undefined ? fallback : checked(this.prefix + name, check, value)
    } catch (error) {
      this.problems.push(`${messageOf(error)}; ${fallback === undefined ? 'ignored' : `using ${JSON.stringify(fallback)}`}`)
      return fallback
    }
  }

  finish<T>(result: T): T {
    for (const key of this.unread.keys()) this.problems.push(`${this.prefix}${key}: unknown key; ignored`)
    return result
  }
}

/** Never throws: dsh would not boot. A bad value gives way to its default. */
export function parseConfig(given: unknown): Settings {
  const problems: string[] = []
  const top = new Section(given, '', problems)
  // dsh-tesseract-ocr's configs name a tesseract command, and ours is built in.
  top.take('tesseractBin')
  const config = top.finish<Config>({
    language: top.get('language', language, 'eng+chi_sim'),
    psm: top.get('psm', psm, 3),
    engines: top.get('engines', engines, defaultEngines()),
    tessdataDir: top.get<string | undefined>('tessdataDir', value => resolve(expandHome(text(value))), undefined),
    timeoutMs: top.get('timeoutMs', integer(1, MAX_DELAY_MS), 60_000),
    maxCacheEntries: top.get('maxCacheEntries', integer(1, 100_000), 200),
    maxChars: top.get('maxChars', integer(100, 10_000_000), 200_000),
    passthrough: top.get('passthrough', boolean, false),
    keepPicture: top.get('keepPicture', boolean, true),
  })
  return { config, problems }
}
