import { parseArgs } from 'node:util'
import { messageOf } from '../errors.ts'
import { type Check, optional } from '../values.ts'

export const USAGE: string = `Usage:
  readshot IMAGE...                  print the text
  readshot analyze IMAGE...          size, colours and content box (--grid N)
  readshot describe IMAGE...         ask a vision model on Ollama (--mode fast|detailed, --prompt, --model)
  readshot render DRAWING OUT.png    draw Mermaid, or shapes in JSON (--ocr reads it back)
  readshot search QUERY              search the history (--app, --limit, --live)
  readshot history                   recent reads (--window ID, --app, --limit)
  readshot scan                      read the visible windows into the history
  readshot snapshot                  the latest text of the visible windows
  readshot forget [QUERY]            erase what matches (--app), or everything (--all)
  readshot doctor                    check each engine and the config

An IMAGE is an image file, a PDF, - for stdin, or one of:
  --clipboard, --screen, --display N, --window ID|APP|TITLE

  --pages 1-3,7     pages of a PDF
  --region X,Y,W,H  only this part, in pixels
  --json            one line of JSON for each result
  --boxes           each line with its box and confidence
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
  'clipboard': { type: 'boolean' },
  'screen': { type: 'boolean' },
  'display': { type: 'string' },
  'window': { type: 'string' },
  'pages': { type: 'string' },
  'region': { type: 'string' },
  'boxes': { type: 'boolean' },
  'grid': { type: 'string' },
  'mode': { type: 'string' },
  'prompt': { type: 'string' },
  'model': { type: 'string' },
  'ocr': { type: 'boolean' },
  'app': { type: 'string' },
  'limit': { type: 'string' },
  'live': { type: 'boolean' },
  'all': { type: 'boolean' },
  'help': { type: 'boolean', short: 'h' },
  'version': { type: 'boolean', short: 'v' },
} as const

export type HistoryCommand = 'search' | 'history' | 'snapshot' | 'scan' | 'forget'
const COMMANDS = ['doctor', 'analyze', 'describe', 'render', 'search', 'history', 'snapshot', 'scan', 'forget'] as const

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
