// The subcommands that match the agent's image tools.
import { writeFile } from 'node:fs/promises'
import { escape } from '../block.ts'
import { type Config, grid } from '../config.ts'
import { parseDrawing } from '../drawing.ts'
import { describe, parseQuestion } from '../ollama.ts'
import { Reader } from '../reader/index.ts'
import type { Source } from '../sources/source.ts'
import { flag, type Flags, usage, UsageError } from './arguments.ts'
import { readInput } from './files.ts'
import { inputsOf, TICKET } from './inputs.ts'
import { attempt, print } from './output.ts'

async function forEachImage(
  files: string[],
  flags: Flags,
  config: Config,
  answer: (reader: Reader, source: Source, about: object) => Promise<string>,
): Promise<boolean> {
  const reader = new Reader(config)
  let allDone = true
  for (const input of inputsOf(files, flags)) {
    const done = await attempt(input.name, async () => {
      for (const source of (await input.open(reader)).pages) {
        await print(await answer(reader, source, { file: input.name, page: source.kind === 'pdf' ? source.page : undefined }))
      }
    })
    allDone &&= done
  }
  await reader.close()
  return allDone
}

export function analyzeAll(files: string[], flags: Flags, config: Config): Promise<boolean> {
  const cells = flag(flags, 'grid', grid)
  return forEachImage(files, flags, config, async (reader, source, about) => JSON.stringify({ ...about, ...(await reader.analyze(source, cells, TICKET)) }))
}

export function describeAll(files: string[], flags: Flags, config: Config): Promise<boolean> {
  const question = usage(() => parseQuestion(flags, config.ollama))
  return forEachImage(files, flags, config, async (reader, source, about) => {
    const text = await describe(reader, config.ollama, source, question, TICKET)
    return flags.json ? JSON.stringify({ ...about, text, model: question.model }) : text
  })
}

/** The file is Mermaid, or JSON with the tool's own arguments. */
export async function render([file, output, ...extra]: string[], flags: Flags, config: Config): Promise<boolean> {
  if (!file || !output || extra.length > 0 || !/\.png$/i.test(output)) throw new UsageError('use readshot render DRAWING OUT.png')
  const reader = new Reader(config)
  return attempt(file, async () => {
    const text = new TextDecoder().decode(await readInput(file)).trim()
    const { png: data } = await reader.draw(parseDrawing(text.startsWith('{') ? JSON.parse(text) : { mermaid: text }), TICKET)
    await writeFile(output, data)
    if (flags.ocr) await print(escape((await reader.read({ kind: 'image', data }, TICKET)).text))
  }).finally(() => reader.close())
}
