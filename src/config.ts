import { resolve } from 'node:path'
import { parseLanguages } from './engines/languages.ts'
import { defaultEngines, ENGINE_NAMES, type EngineName, type ReadOptions } from './engines/options.ts'
import { messageOf } from './errors.ts'
import { expandHome } from './paths.ts'
import { boolean, type Check, checked, Expected, integer, isRecord, listOf, number, oneOf, text } from './values.ts'

export interface OllamaConfig {
  enabled: boolean
  /** A URL with no slash at its end. */
  host: string
  models: { fast: string; detailed: string }
  temperature: number
  timeoutMs: number
  allowRemote: boolean
  allowCloud: boolean
}

export interface WatchConfig {
  enabled: boolean
  intervalMs: number
  windows: number
  deepIntervalMs: number
  deepWindows: number
  pauseMs: number
  accuracy: 'fast' | 'accurate'
  excludeApps: string[]
}

export interface Config extends ReadOptions {
  timeoutMs: number
  maxCacheEntries: number
  maxChars: number
  passthrough: boolean
  keepPicture: boolean
  tools: { ocr: boolean; image_analyze: boolean }
  allowCapture: boolean
  render: boolean
  ollama: OllamaConfig
  history: { enabled: boolean; retentionDays: number }
  watch: WatchConfig
}

export interface Settings {
  config: Config
  /** One sentence for each value that was ignored. */
  problems: string[]
}

/** The longest delay that a timer can hold. */
const MAX_DELAY_MS = 2 ** 31 - 1

const PASSWORD_MANAGERS = [
  '1Password', 'Bitwarden', 'Dashlane', 'Enpass', 'KeePass', 'Keeper Password', 'Keychain Access', 'LastPass', 'NordPass',
  'Passwords', 'Password Manager', 'Proton Pass', 'RoboForm', 'Seahorse', 'KWallet', 'Credential Manager', '钥匙串', '密码',
]

export function language(value: unknown): string {
  const names = Array.isArray(value) ? value.map(text).join('+') : text(value)
  parseLanguages(names)
  return names
}

export const psm: Check<number> = integer(0, 13)
export const grid: Check<number> = integer(1, 16)
export const engines: Check<EngineName[]> = value => [...new Set(listOf(oneOf(ENGINE_NAMES), { min: 1 })(value))]

/** As Ollama takes it: with no scheme, the port is its own. */
function ollamaHost(value: unknown): string {
  const given = text(value).replace(/\/+$/, '')
  const address = given.includes('://') ? given : `http://${given}${/:\d+$/.test(given) ? '' : ':11434'}`
  if (!/^https?:/i.test(address) || !URL.canParse(address)) throw new Expected('an address such as 127.0.0.1:11434')
  return new URL(address).href.replace(/\/+$/, '')
}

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

  /** A nested mapping. `name: true` is short for `name: { enabled: true }`. */
  section<T>(name: string, read: (section: Section, given: boolean) => T): T {
    const value = this.take(name)
    const isSwitch = typeof value === 'boolean' || typeof value === 'string'
    const section = new Section(isSwitch ? { enabled: value } : value, this.prefix + name, this.problems)
    return section.finish(read(section, isRecord(value)))
  }

  finish<T>(result: T): T {
    for (const key of this.unread.keys()) this.problems.push(`${this.prefix}${key}: unknown key; ignored`)
    return result
  }
}

function readOllama(ollama: Section, given: boolean): OllamaConfig {
  return {
    enabled: ollama.get('enabled', boolean, given),
    host: ollama.get('host', ollamaHost, 'http://127.0.0.1:11434'),
    models: ollama.section('models', models => ({
      fast: models.get('fast', text, 'qwen2.5vl:3b'),
      detailed: models.get('detailed', text, 'gemma4:12b-it-qat'),
    })),
    temperature: ollama.get('temperature', number(0, 2), 0.1),
    timeoutMs: ollama.get('timeoutMs', integer(1, MAX_DELAY_MS), 300_000),
    allowRemote: ollama.get('allowRemote', boolean, false),
    allowCloud: ollama.get('allowCloud', boolean, false),
  }
}

function readWatch(watch: Section): WatchConfig {
  return {
    enabled: watch.get('enabled', boolean, false),
    intervalMs: watch.get('intervalMs', integer(1000, MAX_DELAY_MS), 60_000),
    windows: watch.get('windows', integer(1, 100), 5),
    deepIntervalMs: watch.get('deepIntervalMs', integer(1000, MAX_DELAY_MS), 7_200_000),
    deepWindows: watch.get('deepWindows', integer(1, 100), 15),
    pauseMs: watch.get('pauseMs', integer(0, 60_000), 250),
    accuracy: watch.get('accuracy', oneOf(['fast', 'accurate']), 'accurate'),
    excludeApps: watch.get('excludeApps', listOf(text), PASSWORD_MANAGERS),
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
    tools: top.section('tools', tools => {
      const all = tools.get('enabled', boolean, true)
      return { ocr: tools.get('ocr', boolean, all), image_analyze: tools.get('image_analyze', boolean, all) }
    }),
    allowCapture: top.get('allowCapture', boolean, false),
    render: top.get('render', boolean, false),
    ollama: top.section('ollama', readOllama),
    history: top.section('history', history => ({
      enabled: history.get('enabled', boolean, false),
      retentionDays: history.get('retentionDays', number(0.001, 36_500), 3),
    })),
    watch: top.section('watch', readWatch),
  })
  return { config, problems }
}
