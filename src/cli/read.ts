import { appendFile, mkdir, writeFile } from 'node:fs/promises'
import { join, parse } from 'node:path'
import { escape, noteLine, withBoxes } from '../block.ts'
import type { Config } from '../config.ts'
import { History } from '../history/index.ts'
import { Reader, type Reading } from '../reader/index.ts'
import type { Source } from '../sources/source.ts'
import { type Flags, UsageError } from './arguments.ts'
import { inputsOf, TICKET } from './inputs.ts'
import { attempt, clearProgress, complain, print, progress, remark } from './output.ts'

function format(file: string, source: Source, { text, engine, ms, confidence, lines, notes }: Reading, { json, boxes }: Flags): string {
  if (!json) return escape(boxes ? withBoxes(lines) : text)
  return JSON.stringify({ file, page: source.kind === 'pdf' ? source.page : undefined, text: escape(text), engine, ms, confidence, lines, notes })
}

/** Takes one input's results in turn. Pages and images of text have a blank line between them. */
type Sink = (output: string) => Promise<void>

function sinks({ json, 'out-dir': outDir }: Flags): (input: string) => Sink {
  function spaced(write: Sink): Sink {
    let gap = ''
    return async output => {
      await write(output && gap + output)
      if (output && !json) gap = '\n'
    }
  }
  const stdout = spaced(async output => (output ? print(output) : undefined))
  const taken = new Set<string>()
  return input => {
    if (!outDir) return stdout
    // a/x.png and b/x.png must not write the same file, even where letter case is ignored.
    const stem = input === '-' ? 'stdin' : parse(input).name
    let name = stem
    for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${stem}-${copy}`
    taken.add(name.toLowerCase())
    let write: typeof writeFile = writeFile
    return spaced(async output => {
      await write(join(outDir, `${name}.${json ? 'json' : 'txt'}`), output && `${output}\n`)
      write = appendFile as typeof writeFile
    })
  }
}

export async function readAll(files: string[], flags: Flags, config: Config): Promise<boolean> {
  const inputs = inputsOf(files, flags)
  if (flags.overlay && inputs.length > 1) throw new UsageError('--overlay takes one image')
  if (flags['out-dir']) await mkdir(flags['out-dir'], { recursive: true })
  const [reader, history, sinkFor] = [new Reader(config), new History(config), sinks(flags)]
  let allRead = true

  for (const [index, input] of inputs.entries()) {
    const sink = sinkFor(input.name)
    const opened = await attempt(input.name, async () => {
      const { pages, pageCount } = await input.open(reader)
      if (flags.overlay && pages.length > 1) throw new Error('--overlay takes one page; choose it with --pages')
      for (const source of pages) {
        const label = source.kind === 'pdf' ? `${input.name}, page ${source.page} of ${pageCount}` : input.name
        const oneOfMany = inputs.length > 1 || pages.length > 1
        if (oneOfMany) progress(`${index + 1}/${inputs.length} ${label}`)
        const read = await attempt(label, async () => {
          const reading = await reader.read(source, { ...TICKET, overlay: Boolean(flags.overlay) })
          await sink(format(input.name, source, reading, flags))
          if (!flags.json) for (const note of reading.notes) remark(`${oneOfMany ? `${label}: ` : ''}${noteLine(note)}`)
          if (flags.overlay) await writeFile(flags.overlay, reading.overlay!)
          // One failure is enough: a locked file would hold up every image.
          if (!history.problem) await history.record(reading, source.kind === 'image' || source.kind === 'pdf' ? 'file' : source.kind)
        })
        allRead &&= read
      }
    })
    allRead &&= opened
  }
  clearProgress()
  await history.prune()
  if (history.problem) complain(`not saved to history: ${history.problem}`)
  await Promise.all([reader.close(), history.close()])
  return allRead
}
