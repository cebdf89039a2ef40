// Many images over eight chats at once. One chat sends twenty at a time, and the others one.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { packageFile } from '../../src/package.ts'
import { childrenOf, megabytesOf } from '../../test/support/processes.ts'
import { median } from '../report.ts'
import { atMost, megabytes, middleImage, ms, type Part, sendToRequest, unseenCopy } from './setting.ts'

const BATCHES = [20, 1, 1, 1, 1, 1, 1, 1]
const STAGES = 5
/** A prime, so that stepping through the images by it mixes their sizes. */
const STRIDE = 101

export const soak: Part = async setting => {
  const { folder, images, counts } = setting
  const [dsh, log] = [await setting.dsh(), join(folder, 'lateness.log')]
  await dsh.boot({ NODE_OPTIONS: `--require ${JSON.stringify(packageFile('bench/interfaces/lateness.cjs'))}`, LATENESS_LOG: log })
  const chats = await Promise.all(BATCHES.map(async batch => ({ batch, id: await dsh.newChat(), waits: [] as number[] })))
  for (const { id } of chats) await sendToRequest(dsh, id, [middleImage(setting)])
  const takeLateness = (): number[] => {
    const late = readFileSync(log, 'utf8').split('\n').map(Number)
    writeFileSync(log, '')
    return late
  }
  takeLateness()
  await sendToRequest(dsh, chats[0]!.id, [unseenCopy(setting, packageFile('bench/corpus/rendered/large-06.png'))])
  const lateOnFourK = Math.max(...takeLateness())

  let [sent, done] = [0, 0]
  const readers = new Set<number>()
  const peaks = Array.from({ length: STAGES }, () => ({ reader: 0, host: 0 }))
  const sampler = setInterval(() => {
    const [stage, [reader]] = [peaks[Math.min(STAGES - 1, Math.floor((STAGES * done) / counts.images))]!, childrenOf(dsh.pid)]
    if (reader) readers.add(reader)
    stage.reader = Math.max(stage.reader, megabytesOf(reader, 'VmRSS') || 0)
    stage.host = Math.max(stage.host, megabytesOf(dsh.pid, 'VmRSS'))
  }, 250)
  const startedAt = performance.now()
  await Promise.all(chats.map(async ({ batch, id, waits }) => {
    while (sent < counts.images) {
      const paths = Array.from({ length: Math.min(batch, counts.images - sent) }, () => unseenCopy(setting, images[(sent++ * STRIDE) % images.length]!))
      waits.push(await sendToRequest(dsh, id, paths))
      done += paths.length
    }
  })).finally(() => clearInterval(sampler))
  const [total, late] = [performance.now() - startedAt, takeLateness()]
  await sleep(2000)

  const singles = chats.slice(1).flatMap(({ waits }) => waits)
  const worst = Math.max(...late)
  return [
    [`${done} images over ${chats.length} chats, all read`, `${(total / 1000).toFixed(1)} s`],
    ['Wait for one image: median, worst', `${ms(median(singles))}, ${ms(Math.max(...singles))}`],
    ['Wait for twenty images, median', ms(median(chats[0]!.waits))],
    ['Turns that each single-image chat got', chats.slice(1).map(({ waits }) => waits.length).join(', ')],
    ["The reader's memory, highest in each fifth", peaks.map(({ reader }) => (reader ? megabytes(reader) : '-')).join(', ')],
    ["dsh's memory, highest in each fifth", peaks.map(({ host }) => (host ? megabytes(host) : '-')).join(', ')],
    ["The reader's memory when idle", megabytes(megabytesOf(childrenOf(dsh.pid)[0], 'VmRSS'))],
    ['Reader processes used', String(readers.size)],
    ['Worst lateness of a timer in dsh, one 4K image', ms(lateOnFourK), atMost(lateOnFourK, 100, ' ms')],
    ['Worst lateness under load (times over 100 ms)', `${ms(worst)} (${late.filter(each => each > 100).length})`, atMost(worst, 100, ' ms')],
  ]
}
