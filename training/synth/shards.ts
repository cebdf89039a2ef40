import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { loadImage } from '@napi-rs/canvas'
import sharp from 'sharp'
import { assetFiles, WORK } from '../assets.ts'
import { NARROW, WIDE } from './alphabet.ts'
import { loadCorpus } from './corpus.ts'
import { loadIcons } from './icons.ts'
import { drawPage, type Page } from './page.ts'
import { Phrases } from './phrases.ts'
import { Random } from './random.ts'
import { finderSample, readerSamples } from './samples.ts'
import type { Supplies } from './sheet.ts'
import { reduced, wear } from './wear.ts'

const PAGES_PER_SHARD = 500

/** Loads the fonts, text and pictures once, and returns a maker of pages for any seed. */
export async function openStudio(): Promise<(random: Random, heldOut: boolean) => Promise<Page>> {
  sharp.cache(false)
  sharp.concurrency(1)
  const corpus = loadCorpus()
  const pickIcon = loadIcons()
  const photos = await Promise.all(assetFiles('mate-backgrounds', /nature\/.*\.jpg$/).map(async path => loadImage(await sharp(path).resize(1200).toBuffer())))
  return (random, heldOut) => {
    const supplies: Supplies = { random, phrases: new Phrases(random, corpus), pickIcon, photos, heldOut }
    const size = random.weighted([[6, random.between(11, 17)], [3.4, random.between(17, 30)], [0.6, random.scaled(30, 70)]])
    // The finder must also notice text that is too small to read in a reduced copy, so that it can look closer.
    return wear(drawPage(supplies, size), random, size, random.chance(0.15) ? 5 : 9)
  }
}

/** Writes the validation shard and training shards `first` to `last`, skipping those that exist. */
export async function writeShards(seed: number, first: number, last: number): Promise<void> {
  const folder = join(WORK, 'data')
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'alphabet.json'), JSON.stringify({ narrow: NARROW.join(''), wide: WIDE.join('') }))
  const makePage = await openStudio()
  for (const index of [-1, ...Array.from({ length: last - first + 1 }, (_, offset) => first + offset)]) {
    const stem = join(folder, index < 0 ? 'validation' : `train-${String(index).padStart(4, '0')}`)
    if (existsSync(`${stem}.reader`)) continue
    const random = new Random(seed * 10_007 + index)
    const finder: Buffer[] = []
    const reader: { order: number; records: Buffer }[] = []
    for (let count = 0; count < PAGES_PER_SHARD; count++) {
      const page = await makePage(random, index < 0)
      finder.push(finderSample(page, random))
      if (random.chance(0.15)) finder.push(finderSample(await reduced(page), random))
      reader.push(...readerSamples(page, random).map(records => ({ order: random.next(), records })))
      // Canvases are freed only between turns of the event loop.
      await setImmediate()
    }
    const shuffled = reader.toSorted((a, b) => a.order - b.order).map(({ records }) => records)
    for (const [extension, parts] of [['finder', finder], ['reader', shuffled]] as const) {
      writeFileSync(`${stem}.partial`, Buffer.concat(parts))
      renameSync(`${stem}.partial`, `${stem}.${extension}`)
    }
    process.stdout.write(`${stem}\n`)
  }
}
