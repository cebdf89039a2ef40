import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { tokenError } from '../../bench/score.ts'
import { createChain } from '../../src/engines/chain.ts'
import { decode } from '../../src/image/decode.ts'
import { texts } from './support.ts'

const name = { darwin: 'vision', win32: 'windows' }[process.platform]

// Alone in the chain, so that no other engine can answer in its place.
describe.skipIf(!name)("this system's own OCR", () => {
  const chain = createChain()
  const read = async (file, language = 'eng') =>
    chain.read(await decode(readFileSync(`bench/corpus/${file}`)), { language, psm: 3, engines: [name] })
  const cases = JSON.parse(readFileSync('bench/corpus/awkward/cases.json', 'utf8'))

  test('passes its self-test', async () => {
    const status = await chain.status({ language: 'eng', psm: 3, engines: [name] }, { selfTest: true })
    expect(status).toEqual([{ name, state: 'ready', problems: [] }])
  })

  test.each(['tight-crop.png', 'strip.png', 'tall.png', 'blank.png'])('reads %s', async file => {
    const truth = cases.find(each => each.file === file).expect.text ?? ''
    expect(tokenError(truth, texts(await read(`awkward/${file}`)).join('\n'))).toBeLessThan(0.05)
  })

  test('gives boxes from the top left', async () => {
    const { lines } = await read('rendered/doc-01.png')
    const { x, y } = lines.find(line => line.text.startsWith('Rolling back')).box
    expect(Math.max(x, y)).toBeLessThan(50)
  })

  test.runIf(name === 'vision')('reads Chinese', async () => {
    expect(
      texts(await read('awkward/mixed.png', 'eng+chi_sim'))
        .join('')
        .replaceAll(' ', ''),
    ).toBe('无法连接Redis服务请稍后再试')
  })
})
