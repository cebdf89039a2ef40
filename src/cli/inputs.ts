import { type Capture, fromBytes, pageRanges, region, type Source } from '../sources/source.ts'
import type { Reader } from '../reader/index.ts'
import { flag, type Flags, UsageError } from './arguments.ts'
import { readInput } from './files.ts'

/** A file or a capture named on the command line. */
export interface Input {
  name: string
  open(reader: Reader): ReturnType<Reader['split']>
}

export const TICKET = { lane: '' }

export function inputsOf(files: string[], flags: Flags): Input[] {
  const [box, ranges] = [flag(flags, 'region', region), flag(flags, 'pages', pageRanges)]
  const input = (name: string, load: () => Promise<Source>): Input => ({
    name,
    open: async reader => reader.split({ ...(await load()), region: box }, ranges, TICKET),
  })
  const captures: Capture[] = []
  if (flags.clipboard) captures.push({ kind: 'clipboard' })
  if (flags.screen || flags.display !== undefined) captures.push({ kind: 'screen', display: flags.display })
  if (flags.window) captures.push({ kind: 'window', window: flags.window })
  const inputs = [
    ...files.map(file => input(file, async () => fromBytes(await readInput(file)))),
    ...captures.map(capture => input(capture.kind, async () => capture)),
  ]
  if (inputs.length === 0) throw new UsageError('name an image, or see readshot --help')
  return inputs
}
