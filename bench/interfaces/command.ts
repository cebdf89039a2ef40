// The built command: its start, PDFs, and how time and memory grow with the input.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import sharp from 'sharp'
import { packageFile } from '../../src/package.ts'
import { makePdf } from '../../test/support/pdf.ts'
import { childrenOf, megabytesOf } from '../../test/support/processes.ts'
import { peer, peersPython } from '../readers.ts'
import { median } from '../report.ts'
import { atMost, medianOf, megabytes, middleImage, ms, type Part, type Row, time } from './setting.ts'

/** The user's own Node, and not the one that was brought for dsh. */
const NODE = process.env.SYSTEM_NODE ?? process.execPath
const CLI = packageFile('dist/cli.js')
const rendered = (name: string): string => packageFile('bench/corpus/rendered', name)
const timeCommand = (...args: string[]): number => time(() => execFileSync(NODE, [CLI, ...args], { stdio: 'pipe', maxBuffer: 2 ** 30 }))

export function makeBook(pages: number): Buffer {
  const linesOf = (page: number): string[] => Array.from({ length: 40 }, (_, line) => `Chapter ${page + 1}, line ${line + 1}, says little and says it at length.`)
  return makePdf(Array.from({ length: pages }, (_, page) => ({ lines: linesOf(page) })))
}

export const command: Part = async setting => {
  const { folder, images, counts: { runs } } = setting
  const [middle, rapidocr] = [middleImage(setting), peer('rapidocr-unscaled', setting.python ?? peersPython())]
  const pairs = Array.from({ length: runs }, () => [timeCommand(middle), time(() => rapidocr([middle]))] as const)
  const [ours, theirs] = [median(pairs.map(pair => pair[0])), median(pairs.map(pair => pair[1]))]
  const rows: Row[] = [
    ['Cold readshot, median image', ms(ours)],
    ['Cold RapidOCR process, median image', ms(theirs)],
    ['Cold readshot, over RapidOCR', (ours / theirs).toFixed(2), atMost(ours / theirs, 0.5)],
  ]
  const { data: jpeg, info: { width, height } } = await sharp(rendered('doc-01.png')).resize(1700, 2200, { fit: 'contain', background: 'white' })
    .removeAlpha().jpeg().toBuffer({ resolveWithObject: true })
  const pdfs = { '1 page of text': makeBook(1), '100 pages of text': makeBook(100), '5 scanned pages': makePdf(Array.from({ length: 5 }, () => ({ scan: { jpeg, width, height } }))) }
  const others: [string, string[]][] = [['smallest image', [images[0]!]], ['largest image', [images.at(-1)!]], ['analyze, median image', ['analyze', middle]]]
  for (const [what, pdf] of Object.entries(pdfs)) {
    writeFileSync(join(folder, `${what}.pdf`), pdf)
    others.push([`a PDF of ${what}`, [join(folder, `${what}.pdf`)]])
  }
  for (const [what, args] of others) rows.push([`Cold readshot, ${what}`, ms(await medianOf(Math.min(3, runs), () => timeCommand(...args)))])
  return rows
}

/** Read files in one new reader. Gives each one's time, and the reader's peak memory. */
async function readInOneProcess(files: string[]): Promise<{ times: number[]; peak: number }> {
  // The command waits for stdin last, so its reader is still there to be measured.
  const child = spawn(NODE, [CLI, '--json', ...files, '-'])
  child.stderr.once('data', () => child.kill())
  const [closed, times] = [once(child, 'close'), [] as number[]]
  for await (const line of createInterface(child.stdout)) if (times.push(JSON.parse(line).ms) === files.length) break
  const peak = megabytesOf(childrenOf(child.pid)[0], 'VmHWM')
  child.kill()
  await closed
  if (times.length < files.length) throw new Error(`readshot could not read ${files[times.length]}`)
  return { times, peak }
}

function memoryRow(what: string, peak: number): Row {
  if (Number.isNaN(peak) && process.platform !== 'linux') return [`Peak memory, ${what}`, 'measured only on Linux']
  return [`Peak memory, ${what}`, Number.isNaN(peak) ? 'the reader was replaced for its size' : megabytes(peak), atMost(peak, 500, ' MB')]
}

export const size: Part = async ({ folder, counts }) => {
  const runs = Math.min(3, counts.runs)
  const [short, long] = [join(folder, 'short.png'), join(folder, 'long.png')]
  // With alpha, as most systems save screenshots.
  await sharp(rendered('large-04.png')).extract({ left: 0, top: 0, width: 1080, height: 3000 }).ensureAlpha().toFile(short)
  await sharp(short).extend({ bottom: 27_000, extendWith: 'repeat' }).toFile(long)
  const fourK = rendered('large-06.png')
  const { times, peak } = await readInOneProcess([short, ...Array<string>(runs).fill(short), ...Array<string>(runs).fill(long)])
  const [onefold, tenfold] = [median(times.slice(1, 1 + runs)), median(times.slice(1 + runs))]
  // Text in no script that we have takes every engine and language.
  const mirrored = join(folder, 'mirrored.png')
  await sharp(rendered('zh-01.png')).flop().toFile(mirrored)
  return [
    ['Warm read, 1080x3000', ms(onefold)],
    ['Warm read, 1080x30000', ms(tenfold)],
    ['Ten times the pixels and lines, ratio', (tenfold / onefold).toFixed(1), atMost(tenfold / onefold, 12)],
    memoryRow('1080x30000', peak),
    memoryRow('4K', (await readInOneProcess(Array<string>(runs).fill(fourK))).peak),
    memoryRow('4K and 1080x30000 after an unreadable image', (await readInOneProcess([mirrored, fourK, long])).peak),
  ]
}
