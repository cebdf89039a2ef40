import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { packageFile } from '../src/package.ts'
import type { Line } from '../src/page.ts'
import { assemble } from './assemble.ts'

export interface Output {
  /** Each way in which the reader can give its text. The report takes the best for each score. */
  texts: string[]
  ms: number
}

export type Reader = (files: string[]) => Output[]

export const PEERS = [
  'tesseract',
  'rapidocr',
  'faster-paddle',
  'rapidocr-unscaled',
  'faster-paddle-unscaled',
  'faster-paddle-small',
] as const
export type Peer = (typeof PEERS)[number]

const NO_TELEMETRY = { ORT_DISABLE_TELEMETRY: '1' }

function run(program: string, args: string[], env: NodeJS.ProcessEnv = {}): string {
  return execFileSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 30, stdio: 'pipe', env: { ...process.env, ...env } })
}

const parseLines = <T>(jsonLines: string): T[] =>
  jsonLines
    .trim()
    .split('\n')
    .map(line => JSON.parse(line))

export function readshot(flags: string[]): Reader {
  const { bin } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8'))
  return files =>
    parseLines<{ text: string; ms: number }>(run(process.execPath, [packageFile(bin.readshot), '--json', ...flags, ...files])).map(
      ({ text, ms }) => ({ texts: [text], ms }),
    )
}

/** The command has no warm mode, so its time includes its start. */
const tesseract: Reader = files =>
  files.map(file => {
    const start = performance.now()
    const args = [file, '-', '--tessdata-dir', packageFile('tessdata'), '-l', 'eng+chi_sim', '-c', 'preserve_interword_spaces=1']
    // Tesseract's OpenMP threads make it slower on a small machine.
    const text = run('tesseract', args, { OMP_THREAD_LIMIT: '1' })
    return { texts: [text], ms: performance.now() - start }
  })

/** The Python of a virtual environment that has the pinned peers, made on first use. */
export function peersPython(): string {
  const venv = packageFile('.cache', 'peers')
  const python = join(venv, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python')
  const [requirements, installed] = [packageFile('bench/peers/requirements.txt'), join(venv, 'installed.txt')]
  const wanted = readFileSync(requirements, 'utf8')
  if (existsSync(installed) && readFileSync(installed, 'utf8') === wanted) return python
  console.error(`Installing the peers in ${venv}`)
  run(process.platform === 'win32' ? 'python' : 'python3', ['-m', 'venv', venv])
  run(python, ['-m', 'pip', 'install', '-r', requirements])
  writeFileSync(installed, wanted)
  return python
}

export function peer(name: Peer, python?: string): Reader {
  if (name === 'tesseract') return tesseract
  return files =>
    parseLines<Output & { pieces: Line[] }>(
      run(python ?? peersPython(), [packageFile('bench/peers/read.py'), name, ...files], NO_TELEMETRY),
    ).map(({ pieces, texts, ms }) => ({ texts: [assemble(pieces), ...texts], ms }))
}
