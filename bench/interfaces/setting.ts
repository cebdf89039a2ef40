// What the parts of the benchmark share.
import { randomUUID } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { extname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Dsh, Upload } from '../../test/host/dsh.ts'
import { blocksOf, type ModelRequest } from '../../test/host/model.ts'
import { median } from '../report.ts'

export interface Setting {
  /** Removed at the end. */
  folder: string
  /** Smallest first, by pixels. */
  images: string[]
  python?: string
  counts: { runs: number; messages: number; images: number; entries: number }
  /** A dsh that has the packed plugin, and is not running. */
  dsh(): Promise<Dsh>
}

export type Row = [what: string, figure: string, target?: string]
export type Part = (setting: Setting) => Promise<Row[]>

export const middleImage = ({ images }: Setting): string => images[images.length >> 1]!
export const ms = (value: number): string => `${value.toFixed(value < 100 ? 1 : 0)} ms`
export const megabytes = (value: number): string => `${value.toFixed(0)} MB`
export const atMost = (value: number, limit: number, unit: string = ''): string => `at most ${limit}${unit}: ${value <= limit ? 'met' : 'MISSED'}`

export function time(work: () => unknown): number {
  const startedAt = performance.now()
  work()
  return performance.now() - startedAt
}

export async function medianOf(runs: number, measure: () => number | Promise<number>): Promise<number> {
  const values: number[] = []
  while (values.length < runs) values.push(await measure())
  return median(values)
}

/** The same pixels in a file that no cache has seen. Decoders ignore what follows the end of an image. */
export function unseenCopy({ folder }: Setting, image: string): string {
  const copy = join(folder, randomUUID() + extname(image))
  writeFileSync(copy, Buffer.concat([readFileSync(image), Buffer.from(copy)]))
  return copy
}

const TURN_TIMEOUT_MS = 180_000

/** Run a turn. Unlike `dsh.send`, this asks the host nothing until the model has had `count` requests. */
export async function timeTurn(dsh: Dsh, chat: string, uploads: Upload[] = [], count: number = 1): Promise<{ waited: number; requests: ModelRequest[] }> {
  const marker = randomUUID()
  const [requests, sentAt] = [[] as ModelRequest[], performance.now()]
  let seen = dsh.model.requests.length
  await dsh.prompt(chat, marker, uploads)
  const isRunning = async (): Promise<boolean | undefined> =>
    (await dsh.rpc<{ items: { sessionId: string; running: boolean }[] }>('session.list')).items.find(item => item.sessionId === chat)?.running
  while (requests.length < count || (await isRunning())) {
    if (performance.now() - sentAt > TURN_TIMEOUT_MS) throw new Error('a turn did not end')
    await sleep(10)
    requests.push(...dsh.model.requests.slice(seen).filter(({ kind, raw }) => kind === 'agent' && raw.includes(marker)))
    seen = dsh.model.requests.length
  }
  return { waited: requests[0]!.at - sentAt, requests }
}

/** From sending images to the model's getting their text. A read that failed would be quick, so it is an error. */
export async function sendToRequest(dsh: Dsh, chat: string, paths: string[]): Promise<number> {
  const { waited, requests } = await timeTurn(dsh, chat, paths.map(path => ({ path })))
  const read = blocksOf(requests[0]!.body!).slice(-paths.length).filter(block => !block.startsWith('<image_ocr>\n(OCR: failed'))
  if (read.length < paths.length) throw new Error(`only ${read.length} of ${paths.length} images were read`)
  return waited
}
