// Sending an image in real dsh, and what the plugin costs when there is none.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { Dsh } from '../../test/host/dsh.ts'
import { peer } from '../readers.ts'
import { median } from '../report.ts'
import { atMost, medianOf, middleImage, ms, type Part, type Row, sendToRequest, timeTurn, unseenCopy } from './setting.ts'

export const chat: Part = async setting => {
  const { images, counts: { runs } } = setting
  const [dsh, middle] = [await setting.dsh(), middleImage(setting)]
  await dsh.boot()
  const cold = await sendToRequest(dsh, await dsh.newChat(), [unseenCopy(setting, middle)])
  const id = await dsh.newChat()
  const fresh = (image: string): Promise<number> => medianOf(runs, () => sendToRequest(dsh, id, [unseenCopy(setting, image)]))
  await fresh(middle)
  const [warm, small, large] = [await fresh(middle), await fresh(images[0]!), await fresh(images.at(-1)!)]
  const known = unseenCopy(setting, middle)
  await sendToRequest(dsh, id, [known])
  const cached = await medianOf(runs, () => sendToRequest(dsh, id, [known]))
  const bare = await medianOf(runs, async () => (await timeTurn(dsh, id)).waited)
  await dsh.halt()
  const tesseract = await medianOf(runs, () => peer('tesseract')([middle])[0]!.ms)
  return [
    ['Send to request, cold: at once after boot', ms(cold)],
    ['Warm, median image', ms(warm)],
    ['Warm, smallest image', ms(small)],
    ['Warm, largest image', ms(large)],
    ['Cached, median image', ms(cached)],
    ['No image', ms(bare)],
    ['The tesseract command, median image', ms(tesseract)],
    ['Warm, over tesseract', (warm / tesseract).toFixed(2), atMost(warm / tesseract, 0.33)],
  ]
}

async function timeBoot(dsh: Dsh): Promise<number> {
  await dsh.halt()
  const startedAt = performance.now()
  await dsh.boot()
  return performance.now() - startedAt
}

/** Measures the two hosts in turn, so that a change in the machine's speed falls on both. */
async function compare(what: string, hosts: [Dsh, Dsh], pairs: number, measure: (dsh: Dsh) => Promise<number>, limit?: number): Promise<Row[]> {
  const times: [number[], number[]] = [[], []]
  for (let pair = 0; pair < pairs; pair++) {
    for (const side of pair % 2 === 0 ? [0, 1] : [1, 0]) times[side]!.push(await measure(hosts[side]!))
  }
  const ratio = median(times[0]) / median(times[1])
  return [
    [`${what}: with the plugin, without`, times.map(side => ms(median(side))).join(', ')],
    [`${what}: ratio`, ratio.toFixed(3), limit === undefined ? undefined : atMost(ratio, limit)],
  ]
}

export const overhead: Part = async setting => {
  const { messages, runs } = setting.counts
  const [dsh, bare] = [await setting.dsh(), await Dsh.create()]
  try {
    await dsh.boot()
    const id = await dsh.newChat()
    for (let length = 0; length < messages; dsh.model.requests.length = 0) length = (await timeTurn(dsh, id)).requests[0]!.body!.messages.length
    await dsh.halt()
    // The same chat, in a dsh that never had the plugin. Its first boot makes the profile.
    cpSync(dsh.home, bare.home, { recursive: true, filter: path => path !== join(dsh.home, 'profiles') })
    await bare.boot()
    const boots = await compare("dsh's boot", [dsh, bare], Math.min(3, runs), timeBoot)
    const what = `Send to request, no image, ${messages} messages`
    const turn = async (host: Dsh): Promise<number> => (await timeTurn(host, id)).waited
    // Until both have warmed up, and the reader has started.
    await compare(what, [dsh, bare], 3 * runs, turn)
    return [...boots, ...(await compare(what, [dsh, bare], 16 * runs, turn, 1.02))]
  } finally {
    await bare.stop()
  }
}
