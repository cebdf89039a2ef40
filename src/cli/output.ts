import { causeOf } from './files.ts'

const CLEAR_LINE = '\r\x1b[K'
let showingProgress = false

/** A file name or a PDF must not be able to send commands to a terminal. */
const printable = (text: string): string => text.replace(/(?![\n\t])\p{Cc}/gu, '\ufffd')

/** Show what is being read, on a terminal only. The next output replaces it. */
export function progress(text: string): void {
  if (!process.stderr.isTTY) return
  process.stderr.write(CLEAR_LINE + printable(text).replaceAll('\n', ' ').slice(0, (process.stderr.columns || 80) - 1))
  showingProgress = true
}

export function clearProgress(): void {
  if (showingProgress) process.stderr.write(CLEAR_LINE)
  showingProgress = false
}

/** Resolves once stdout has taken the text, so that a slow reader holds us back. */
export function print(text: string): Promise<void> {
  clearProgress()
  return new Promise(resolve => process.stdout.write(`${process.stdout.isTTY ? printable(text) : text}\n`, () => resolve()))
}

/** One line on stderr. */
export function remark(text: string): void {
  clearProgress()
  process.stderr.write(`${printable(text).replaceAll('\n', ' ')}\n`)
}

export function complain(text: string): void {
  remark(`readshot: ${text}`)
}

/** Do one input's work. If it fails, give the input and the cause in one line, and return false. */
export async function attempt(name: string, work: () => Promise<void>): Promise<boolean> {
  try {
    await work()
    return true
  } catch (error) {
    const { path } = error as NodeJS.ErrnoException
    complain(`${name}: ${path && path !== name ? `${path}: ` : ''}${causeOf(error)}`)
    return false
  }
}
