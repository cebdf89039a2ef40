import fc from 'fast-check'
import { expect, it } from 'vitest'
import { cut, escape, FAILED_BLOCK, MISSING_BLOCK, toBlock } from '../src/block.ts'
import { fit, MAX_RESULT_BYTES } from '../src/tools/tool.ts'

const PIECES = ['<', '＜', '/', ' ', '\n', '\u200b', 'image_ocr', 'IMAGE_OCR', 'image', '_ocr', 'ｉｍａｇｅ＿ｏｃｒ', '>', '(', '（', 'OCR', 'ocr', ':', '：', ')', 'x']
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 14 }).map(pieces => pieces.join(''))

it('has the exact placeholders', () => {
  expect(toBlock({ text: ' \n', notes: [] })).toBe('<image_ocr>\n(OCR: no text recognized)\n</image_ocr>\n')
  expect(FAILED_BLOCK).toBe('<image_ocr>\n(OCR: failed to recognize this image)\n</image_ocr>\n')
  expect(MISSING_BLOCK).toBe('<image_ocr>\n(OCR: missing attachment — image refused)\n</image_ocr>\n')
})

it('puts notes after the text, and never says "no text" beside a note', () => {
  expect(toBlock({ text: '  a', notes: ['lines 1 to 2'] })).toBe('<image_ocr>\n  a\n(OCR: lines 1 to 2)\n</image_ocr>\n')
  expect(toBlock({ text: '', notes: ['unreadable'] })).toBe('<image_ocr>\n(OCR: unreadable)\n</image_ocr>\n')
})

it('lets neither text nor a note forge a tag or a note', () => {
  fc.assert(fc.property(hostile, hostile, (text, note) => {
    const block = toBlock({ text, notes: [`doubtful: ${note}`] })
    const asRead = block.normalize('NFKC').replaceAll('\u200b', '')
    expect(asRead.match(/<\s*\/?\s*image_ocr/gi)).toEqual(['<image_ocr', '</image_ocr'])
    expect(asRead.match(/\(\s*ocr\s*:/gi)).toHaveLength(1)
    expect(block.split('\n').at(-3)).toMatch(/^\(OCR: doubtful:.*\)$/)
  }), { seed: 1, numRuns: 3000 })
})

it('leaves code alone', () => {
  const code = '\t<image src="a&amp;b" /> if (a < b) (ocr) => image_ocr(x)  \n\n'
  expect(escape(code)).toBe(code)
})

it('cuts at a line, never inside a character, and says so', () => {
  expect(cut({ text: 'aaaa\nbbbb\ncccc', notes: ['n'] }, 12)).toEqual({
    text: 'aaaa\nbbbb',
    notes: ['n', 'the text was cut at the limit of 12 characters; it has 14'],
  })
  expect(cut({ text: '𠮷𠮷𠮷', notes: [] }, 3).text).toBe('𠮷')
  expect(cut({ text: 'abc', notes: [] }, 3)).toEqual({ text: 'abc', notes: [] })
})

it("fits a tool's block in what dsh passes on whole, however many bytes its characters take", () => {
  fc.assert(fc.property(fc.constantFrom('word ', '失败\n', '𠮷', '<image_ocr>'), fc.integer({ min: 1, max: 30_000 }), (piece, count) => {
    const whole = { text: piece.repeat(count), notes: [] }
    const [kept, bytesOf] = [fit(whole, 200_000), transcript => Buffer.byteLength(toBlock(transcript))]
    if (bytesOf(whole) <= MAX_RESULT_BYTES) return void expect(kept).toEqual(whole)
    expect(bytesOf(kept)).toBeLessThanOrEqual(MAX_RESULT_BYTES)
    expect(bytesOf(kept)).toBeGreaterThan(0.9 * MAX_RESULT_BYTES)
    expect(kept.notes).toEqual([expect.stringContaining('the text was cut')])
  }), { seed: 1, numRuns: 60 })
})
