import { parseArgs } from 'node:util'
import { messageOf } from '../errors.ts'
import { type Check, optional } from '../values.ts'

export const USAGE: string = `Usage: readshot [options] FILE...   print the text in images (- is stdin)
       readshot doctor              check each engine and the config

  --json            one line of JSON for each image
  --out-dir DIR     write a file for each image instead of printing
  --overlay PNG     draw the blocks, their kinds and their order on the image
  --language LANGS  such as eng+chi_sim or zh-Hans,en-US
  --psm N           6 or 7 reads the image as a single block
  --engine NAMES    engines to try, in order, such as screen,tesseract
  --config YAML     a cordis.patch.yml, or just our keys (default: dsh's own)
  --help, --version`

const OPTIONS = {
  'json': { type: 'boolean' },
  'out-dir': { type: 'string' },
  'overlay': { type: 'string' },
  'language': { type: 'string', short: 'l' },
  'psm': { type: 'string' },
  'engine': { type: 'string' },
  'config': { type: 'string' },
  'help': { type: 'boolean', short: 'h' },
  'version': { type: 'boolean', short: 'v' },
} as const

const COMMANDS = ['doctor'] as const

export type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values']

export interface Invocation {
  command: (typeof COMMANDS)[number] | 'read'
  operands: string[]
  flags: Flags
}

/** The command line is wrong, so nothing was tried. The exit code is 2. */
export class UsageError extends Error {}

/** Run `parse`, blaming the command line for anything that it throws. */
export function usage<T>(parse: () => T): T {
  try {
    return parse()
  } catch (cause) {
    throw new UsageError(messageOf(cause), { cause })
  }
}

export function flag<T>(flags: Flags, name: keyof Flags, check: Check<T>): T | undefined {
  return usage(() => optional(`--${name}`, check, flags[name]))
}

export function parseInvocation(args: string[]): Invocation {
  const { values: flags, positionals } = usage(() => parseArgs({ args, options: OPTIONS, allowPositionals: true }))
  const command = COMMANDS.find(name => name === positionals[0])
  return { command: command ?? 'read', operands: positionals.slice(command ? 1 : 0), flags }
}
