import { readFileSync } from 'node:fs'
import { afterAll, describe, expect, test } from 'vitest'
import { createChain } from '../../src/engines/chain.ts'
import { decode } from '../../src/image/decode.ts'
import { layOut } from '../../src/layout/index.ts'

const FOLDER = 'bench/corpus/awkward'
const cases = JSON.parse(readFileSync(`${FOLDER}/cases.json`, 'utf8'))
const collapse = text => text.replace(/\s+/g, ' ').trim()

const chain = createChain()
afterAll(() => chain.close())

test.each(cases.filter(each => each.expect.error))('$kind is refused', async ({ file }) => {
  await expect(decode(readFileSync(`${FOLDER}/${file}`))).rejects.toMatchObject({ name: 'ImageError' })
})

describe.each(['screen,tesseract', 'tesseract'])('with %s', engines => {
  test.each(cases.filter(each => !each.expect.error))('$kind', async ({ file, expect: { text = '' } }) => {
    const raster = await decode(readFileSync(`${FOLDER}/${file}`))
    const { lines, notes } = await chain.read(raster, { language: 'eng+chi_sim', psm: 3, engines: engines.split(',') })
    expect(collapse(layOut(lines, { singleBlock: false }).text)).toBe(collapse(text))
    expect(notes).toEqual([])
  })
})
