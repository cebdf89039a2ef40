// Sending an image in real dsh, and what the plugin costs when there is none.
import { setTimeout as sleep } from 'node:timers/promises'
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

/** Enough for the reader, which starts with a chat, to have loaded. */
const SETTLE_MS = 1500

export const overhead: Part = async setting => {
  const { messages, runs } = setting.counts
  const dsh = await setting.dsh()
  await dsh.boot()
  const id = await dsh.newChat()
  for (let length = 0; length < messages; dsh.model.requests.length = 0) length = (await timeTurn(dsh, id)).requests[0]!.body!.messages.length

  // The chat grows with every turn, and this order gives both sides the same mean length.
  const rounds: { enabled: boolean; boot: number; turns: number[] }[] = []
  for (const enabled of [true, false, false, true]) {
    await dsh.halt()
    dsh.patch(enabled ? [] : [{ id: 'readshot', disabled: true }])
    const startedAt = performance.now()
    await dsh.boot()
    const [boot, turns] = [performance.now() - startedAt, [] as number[]]
    await timeTurn(dsh, id)
    await sleep(SETTLE_MS)
    while (turns.length < 6 * runs) turns.push((await timeTurn(dsh, id)).waited)
    rounds.push({ enabled, boot, turns: turns.slice(runs) })
  }

  const compare = (what: string, timesOf: (round: (typeof rounds)[number]) => number[], limit?: number): Row[] => {
    const [ours, bare] = [true, false].map(side => rounds.filter(({ enabled }) => enabled === side).map(timesOf)) as [number[][], number[][]]
    const show = (boots: number[][]): string => `${ms(median(boots.flat()))} (${boots.map(times => ms(median(times))).join(', ')})`
    const ratio = median(ours.flat()) / median(bare.flat())
    return [
      [`${what}, with the plugin (each boot)`, show(ours)],
      [`${what}, without it (each boot)`, show(bare)],
      [`${what}, ratio`, ratio.toFixed(3), limit === undefined ? undefined : atMost(ratio, limit)],
    ]
  }
  return [...compare("dsh's boot", ({ boot }) => [boot]), ...compare(`No image, ${messages} messages`, ({ turns }) => turns, 1.02)]
}
