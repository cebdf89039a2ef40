import { mkdir, writeFile } from 'node:fs/promises'
import { join, parse } from 'node:path'
import { escape, noteLine } from '../block.ts'
import type { Config } from '../config.ts'
import { Reader, type Reading } from '../reader/index.ts'
import { type Flags, UsageError } from './arguments.ts'
import { causeOf, readInput } from './files.ts'
import { clearProgress, complain, print, progress, remark } from './output.ts'

function format(file: string, { text, engine, ms, confidence, lines, notes }: Reading, json: boolean | undefined): string {
  return json ? JSON.stringify({ file, text: escape(text), engine, ms, confidence, lines, notes }) : escape(text)
}

/** `a/x.png` and `b/x.png` must not write the same file, even where letter case is ignored. */
function uniqueNamer(): (file: string) => string {
  const taken = new Set<string>()
  return file => {
    const stem = file === '-' ? 'stdin' : parse(file).name
    let name = stem
    for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${stem}-${copy}`
    taken.add(name.toLowerCase())
    return name
  }
}

export async function readAll(files: string[], flags: Flags, config: Config): Promise<boolean> {
  const { json, overlay, 'out-dir': outDir } = flags
  if (files.length === 0) throw new UsageError('name an image, or see readshot --help')
  if (overlay && files.length > 1) throw new UsageError('--overlay takes one image')
  if (outDir) await mkdir(outDir, { recursive: true })
  const reader = new Reader(config)
  const nameFor = uniqueNamer()
  let [allRead, printed] = [true, false]

  for (const [index, file] of files.entries()) {
    if (files.length > 1) progress(`${index + 1}/${files.length} ${file}`)
    const name = nameFor(file)
    try {
      const reading = await reader.read({ kind: 'image', data: await readInput(file) }, { lane: '', overlay: Boolean(overlay) })
      const output = format(file, reading, json)
      if (outDir) await writeFile(join(outDir, `${name}.${json ? 'json' : 'txt'}`), output && `${output}\n`)
      else if (output) await print(printed && !json ? `\n${output}` : output)
      printed ||= Boolean(output)
      if (!json) for (const note of reading.notes) remark(`${files.length > 1 ? `${file}: ` : ''}${noteLine(note)}`)
      if (overlay) await writeFile(overlay, reading.overlay!)
    } catch (error) {
      const { path } = error as NodeJS.ErrnoException
      complain(`${file}: ${path && path !== file ? `${path}: ` : ''}${causeOf(error)}`)
      allRead = false
    }
  }
  clearProgress()
  await reader.close()
  return allRead
}
