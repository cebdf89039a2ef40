import sharp from 'sharp'
import { expect, it } from 'vitest'
import { choosePages, fromBytes, pageRanges } from '../../src/sources/source.ts'
import { bytesOf, LINES } from '../support/fixtures.ts'
import { makePdf } from '../support/pdf.ts'
import { childrenOf, megabytesOf } from '../support/processes.ts'
import { startReader, TICKET } from '../support/reader.ts'

const CODE = ['def f(x):', '    if x:', '        return {"a": 1}', '    return None']
const scan = {
  jpeg: await sharp({ create: { width: 612, height: 792, channels: 3, background: 'white' } })
    .composite([{ input: bytesOf('chat'), left: 40, top: 60 }]).jpeg({ quality: 95 }).toBuffer(),
  width: 612,
  height: 792,
}

it("uses a page's own text where it has any, and reads the others by sight", async () => {
  const reader = startReader()
  const pdf = makePdf([{ lines: CODE }, { lines: CODE, rotate: 90 }, { lines: CODE, rotate: 270 }, { scan }, { scan, lines: ['', '', '', '', '', '', 'Received'] }, {}])
  const { pages } = await reader.split(fromBytes(pdf), undefined, TICKET)
  const own = { engine: 'pdf', text: CODE.join('\n') }
  expect(await Promise.all(pages.map(page => reader.read(page, TICKET)))).toMatchObject([
    own, own, own, { text: LINES.chat[0] }, { text: expect.stringContaining(LINES.chat[0]) }, { text: '' },
  ])
})

it('reads a region of a page, and two documents in turn', async () => {
  const reader = startReader()
  const [first, second] = [fromBytes(makePdf([{ lines: CODE }])), fromBytes(makePdf([{ lines: ['Other'] }]))]
  const { lines } = await reader.read(first, TICKET)
  expect((await reader.read(second, TICKET)).text).toBe('Other')
  expect((await reader.read({ ...first, region: lines[3].box }, TICKET)).text).toBe('return None')
  await expect(reader.read({ ...first, region: { x: 5000, y: 0, width: 9, height: 9 } }, TICKET)).rejects.toThrow('outside the 1700x2200 image')
})

it('reads what was filled in on a form, each time', async () => {
  const reader = startReader()
  const fields = [{ value: 'Lisbon', drawn: true }, { value: '1100-148', drawn: false }]
  const form = fromBytes(makePdf([{ lines: ['City:', 'Code:'], fields }]))
  for (let round = 0; round < 2; round++) {
    expect(await reader.read(form, TICKET)).toMatchObject({ engine: 'pdf', text: expect.stringMatching(/^City: +Lisbon\nCode: +1100-148$/) })
  }
})

it('names an encrypted or damaged file', async () => {
  const reader = startReader()
  await expect(reader.read(fromBytes(makePdf([{}], { encrypted: true })), TICKET)).rejects.toThrow('the PDF is encrypted')
  await expect(reader.read(fromBytes(Buffer.from('%PDF-1.7 junk')), TICKET)).rejects.toThrow('the PDF is damaged')
})

it('chooses pages', () => {
  expect(choosePages(pageRanges('4-, 1-2,2'), 5)).toEqual([4, 5, 1, 2])
  expect(() => choosePages(pageRanges(9), 5)).toThrow('there is no page 9: the PDF has 5')
  expect(() => choosePages(undefined, 1e9)).toThrow('at most 5000')
  for (const bad of ['0', '3-1', 'x', '']) expect(() => pageRanges(bad)).toThrow('page numbers from 1')
})

it.runIf(process.platform === 'linux')('reads and draws 100 pages in flat memory', async () => {
  const reader = startReader()
  const pdf = makePdf(Array.from({ length: 100 }, (_, page) => ({ lines: Array(40).fill(`This is the text of page ${page + 1}.`) })))
  const peaks = []
  for (const page of (await reader.split(fromBytes(pdf), undefined, TICKET)).pages) {
    expect((await reader.read(page, TICKET)).text).toContain(`page ${page.page}.`)
    await reader.analyze({ ...page, region: { x: 0, y: 0, width: 10, height: 10 } }, 1, TICKET)
    if (page.page % 25 > 0) continue
    const [pid] = childrenOf(process.pid)
    peaks.push({ pid, megabytes: megabytesOf(pid, 'VmHWM') })
  }
  // A drawn page is 15 MB, so keeping them would add over 1,000.
  expect(peaks[3].pid).toBe(peaks[0].pid)
  expect(peaks[3].megabytes - peaks[0].megabytes).toBeLessThan(100)
})
