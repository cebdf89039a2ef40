import { existsSync, readFileSync } from 'node:fs'
import { engines, language, parseConfig, psm, type Settings } from '../config.ts'
import { inDshHome } from '../paths.ts'
import { isRecord } from '../values.ts'
import { flag, type Flags, UsageError } from './arguments.ts'
import { causeOf } from './files.ts'

/** Our row's `config` in a patch list, where the last such row wins, as it does in dsh. */
function findRow(rows: unknown[]): Record<string, unknown> | undefined {
  return rows
    .filter(isRecord)
    .flatMap(row => (Array.isArray(row.insert) ? row.insert.filter(isRecord) : [row]))
    .findLast(row => row.id === 'readshot' && 'config' in row)
}

async function parseYaml(text: string): Promise<unknown> {
  // dsh's patches may use tags of their own, such as !!js, in other plugins' rows.
  return (await import('yaml')).parse(text, { logLevel: 'error' })
}

const explain = (file: string, error: unknown): string => `${file}: ${causeOf(error).split('\n')[0]!.replace(/:$/, '')}`

async function fromFile(file: string): Promise<Settings> {
  try {
    const document = await parseYaml(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)))
    const rows = isRecord(document) && 'id' in document ? [document] : document
    if (!Array.isArray(rows)) return parseConfig(document)
    const row = findRow(rows)
    return row ? parseConfig(row.config) : { ...parseConfig({}), problems: [`${file} has no config for "id: readshot"; using the defaults`] }
  } catch (cause) {
    throw new UsageError(explain(file, cause), { cause })
  }
}

/** What `dsh web` would use: the home folder's patch goes over the profile's. */
async function fromDsh(): Promise<Settings> {
  for (const file of [inDshHome('cordis.patch.yml'), inDshHome('profiles/web/cordis.patch.yml')].filter(existsSync)) {
    try {
      const text = readFileSync(file, 'utf8')
      const rows = text.includes('readshot') ? await parseYaml(text) : undefined
      const row = Array.isArray(rows) ? findRow(rows) : undefined
      if (row) return parseConfig(row.config)
    } catch (error) {
      return { ...parseConfig({}), problems: [`${explain(file, error)}; using the defaults`] }
    }
  }
  return parseConfig({})
}

export async function loadSettings(flags: Flags): Promise<Settings> {
  const { config, problems } = await (flags.config === undefined ? fromDsh() : fromFile(flags.config))
  config.language = flag(flags, 'language', language) ?? config.language
  config.psm = flag(flags, 'psm', psm) ?? config.psm
  config.engines = flag(flags, 'engine', engines) ?? config.engines
  return { config, problems }
}
