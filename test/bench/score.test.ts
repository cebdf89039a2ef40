import { expect, test } from 'vitest'
import { assemble } from '../../bench/assemble.ts'
import { formatReport, summarise } from '../../bench/report.ts'
import { cells, characterError, exactLines, tokenError } from '../../bench/score.ts'

test('token error ignores order, and counts each Chinese character', () => {
  expect(tokenError('a b c d', 'd c b a')).toBe(0)
  expect(tokenError('a a b c', 'a b c x')).toBe(0.25)
  expect(tokenError('连接失败', '连 接 夫 败')).toBe(0.25)
  expect(tokenError('', '')).toBe(0)
})

test('character error counts order, and is at most 1', () => {
  expect(characterError('ab cd', 'cd ab')).toBe(0.8)
  expect(characterError('a', 'bcdef')).toBe(1)
})

test('exact lines need their indentation, with or without a gutter', () => {
  expect(exactLines('if a:\n    b', 'if a:\nb')).toBe(0.5)
  expect(exactLines('if a:\n    b', ' 9 if a:\n10     b', true)).toBe(1)
})

test('cells must be in their column', () => {
  const truth = '| a | b |\n|---|---|\n| | d |'
  expect(cells(truth, '| a | b |\n|---|---|\n| d | |')).toBe(2 / 3)
  expect(cells(truth, 'a b\nd')).toBe(0)
})

test("a peer's boxes become rows with their indentation", () => {
  const piece = (text, x, y) => ({ text, box: { x, y, width: text.length * 10, height: 16 } })
  expect(assemble([piece('return', 45, 21), piece('def f():', 5, 0), piece('1', 115, 19)])).toBe('def f():\n    return 1')
})

test('the report gives a peer its best form of text, and compares us with the best peer', () => {
  const samples = [{ path: 'a.png', category: 'ui', truth: 'a b c d', gutter: false }]
  const report = formatReport([
    summarise('readshot', samples, [{ texts: ['a b c x'], ms: 10 }]),
    summarise('peer', samples, [{ texts: ['x', 'a b x x'], ms: 40 }]),
  ]).replace(/ +/g, ' ')
  expect(report).toContain('| overall | 25.00% | 50.00% | 0.50 |')
  expect(report).toContain('| median image | 10 ms | 40 ms | 0.25 |')
})
