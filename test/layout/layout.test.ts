import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { layOut } from '../../src/layout/index.ts'
import { code, grid, numbered, prose, wordsOnly } from './typeset.ts'

const lay = (lines, singleBlock = false) => layOut(lines, { singleBlock })
const kinds = lines => lay(lines).blocks.map(block => block.kind)
const count = (first, length) => Array.from({ length }, (_, index) => first + index)

const PYTHON = 'def limit(items, most=3):\n    if not items:\n        return {\n        }\n\n\n    first = items[0]  # 第一个 item\n    return first'

describe('code', () => {
  it('keeps indentation, alignment and blank lines', () => {
    expect(lay(code(PYTHON))).toMatchObject({ text: PYTHON, notes: [], blocks: [{ kind: 'code' }] })
  })

  it('does so from word boxes alone', () => {
    expect(lay(wordsOnly(code(PYTHON))).text).toBe(PYTHON)
  })

  it.each([
    ['carets', 'main.c:3:12: error: unknown name\n  3 |     return limit;\n    |            ^~~~~\n  4 | }\n  5 | int width;'],
    ['a listing', 'total 12\n-rw-r--r-- 1 ops staff  1204 Nov  3 月报.md  final\ndrwxr-xr-x 2 ops staff 44096 Nov 11 logs     draft\n-rw-r--r-- 1 ops staff     7 Dec  1 lint.txt mail'],
    ['diff markers', '@@ -1,3 +1,3 @@\n while waiting:\n-    time.sleep(1)\n+    time.sleep(limit)\n+'],
    ['a column of ids', '101   mail    waiting\n102   print   failed\n103   mirror  waiting\n104   limit   written'],
  ])('leaves %s as they stand', (_, text) => {
    expect(lay(code(text))).toMatchObject({ text, notes: [] })
  })

  it.each([1.1, 1.2, 1.3, 1.6])('keeps brackets around what they enclose, at a line height of %d', leading => {
    const text = ">>> settings()\n{\n    'limit': 3,\n    'title': 'mail',\n}\n>>> values\n[\n    'first item',\n    'width',\n]"
    expect(lay(code(text, { leading })).text).toBe(text)
  })

  it('keeps the indent of closing brackets that stand apart at the top', () => {
    const text = '    }\n}\n\n\nfn write(limit: Width) {\n    limit.print()'
    expect(lay(code(text)).text).toBe(text)
  })

  it('takes out line numbers that have a breakpoint before them, or a hint between them', () => {
    const breakpoints = [0, 1, 2].flatMap(line => code('●', { x: 0, y: 10 + 21 * line }))
    expect(lay([...breakpoints, ...numbered(PYTHON, count(7, 8))])).toMatchObject({ text: PYTHON, notes: ['lines 7 to 14'] })
    const wrapped = 'limit = first(\n    item)\nwidth = last(\n    item)\nprint(limit,\n    width)'
    expect(lay(numbered(wrapped, [4, '', 5, '', 6, '']))).toMatchObject({ text: wrapped, notes: ['lines 4 to 6'] })
  })

  it('takes the numbers out of a crop of two lines', () => {
    const text = 'if limit:\n    print(width)'
    expect(lay(numbered(text, [41, 42]))).toMatchObject({ text, notes: ['lines 41 to 42'] })
  })

  it('does not part code from its numbers because of a status bar below', () => {
    const text = count(0, 6).map(index => `            limit_${index} = write(item)`).join('\n\n')
    const status = prose('main will merge', { y: 248 })
    expect(lay([...numbered(text, count(90, 11)), ...status]).notes).toEqual(['lines 90 to 100'])
  })

  it('says the line numbers once, outside the code', () => {
    expect(lay(numbered(PYTHON, count(97, 8)))).toMatchObject({ text: PYTHON, notes: ['lines 97 to 104'] })
  })

  it('counts from the first line with code, and shows folds', () => {
    const text = 'import mailer\nwidth = limit(1)\nclass Writer:\n    timeout = 3'
    expect(lay(numbered(`\n${text}`, [4, 5, 6, 20, 21]))).toMatchObject({ text, notes: ['lines 5 to 6, 20 to 21'] })
  })

  it('is not put off by one misread number', () => {
    expect(lay(numbered(PYTHON, [7, 8, 9, 70, 11, 12, 13, 14])).notes).toEqual(['lines 7 to 14'])
  })

  it('counts blank lines rightly beside something that floats over the code', () => {
    const lines = [...code('first limit\nsecond limit\n\nthird limit', { leading: 1.2 }), ...code('12', { x: 400, y: 19 })]
    expect(lay(lines).text).toMatch(/^first limit\n +12\nsecond limit\n\nthird limit$/)
  })

  it('takes a dash that starts a line of code for a hyphen', () => {
    expect(lay(code('—   limit = 1 — 2\n+   limit = 3')).text).toBe('-   limit = 1 — 2\n+   limit = 3')
  })

  it('spells out a sign that fills two cells, and no other', () => {
    const [line] = code('while limit <= width ≥ 1')
    Object.assign(line.words[2], { text: '≤', centres: [line.words[2].centres[0] + 4.5] })
    expect(lay([line]).text).toBe('while limit <= width ≥ 1')
  })

  it('does not make a panel of marks in the margin', () => {
    const lines = [...code('    limit = first(item)\n\n    width = last(item)\n\n    print(limit)'), ...prose('This limit is never written in full', { x: 46, y: 31 })]
    const marks = [17, 59].flatMap(y => code('^', { y }))
    expect(lay([...lines, ...marks]).text).toMatch(/^ {4}limit = first\(item\)\n\^\n/)
  })

  it('keeps the margin across a tooltip', () => {
    const lines = [...code('while waiting:\n    limit = 1'), ...prose('This limit is never written', { y: 52 }), ...code('    print(limit)', { y: 73 })]
    expect(lay(lines).text).toBe('while waiting:\n    limit = 1\nThis limit is never written\n    print(limit)')
  })
})

describe('tables', () => {
  it('keeps empty cells, joins wrapped ones and escapes bars', () => {
    const rows = [['Name', 'Pattern', 'Remark'], ['either', 'a|b', 'will match the first\nor the other'], ['all', '', '匹配所有\n内容'], ['', 'x+', 'many']]
    expect(lay(grid(rows, [10, 120, 230])).text).toBe([
      '| Name | Pattern | Remark |', '| --- | --- | --- |', '| either | a\\|b | will match the first or the other |', '| all |  | 匹配所有内容 |', '|  | x+ | many |',
    ].join('\n'))
  })

  it('leaves the title and the buttons outside', () => {
    const table = grid([['Item', 'Count', 'Owner'], ['mail', '4', 'ops'], ['print', '12', 'web'], ['lint', '7', 'ops']], [10, 120, 230], { y: 50 })
    expect(kinds([...prose('All the items that are waiting'), ...table, ...grid([['Export', 'Close']], [330, 420], { y: 190 })])).toEqual(['text', 'table', 'text'])
  })

  it('keeps a heading over two rows whose buttons are set further in', () => {
    const rows = [['Process title', 'Pid', 'Option'], ['mail-filter', '125', '   Monitor'], ['print-queue', '273', '   Monitor']]
    expect(lay(grid(rows, [10, 220, 330])).text).toMatch(/^\| Process title \| Pid \| Option \|/)
  })

  it('does not take columns of long cells for columns of prose', () => {
    const rows = [['Code', 'Description', 'Project'], ...['first', 'width', 'limit'].map(name => ['C264', `The variable ${name} is never written at all`, 'ConsoleApplicationName5'])]
    expect(kinds(grid(rows, [10, 80, 400], { padding: 2 }))).toEqual(['table'])
  })

  it('finds a widely spaced table in a monospace font', () => {
    expect(kinds(grid([['id', 'title', 'limit'], ['1', 'mail', '4'], ['2', 'print', '12'], ['3', 'mirror', '7']], [10, 74, 183], { font: code }))).toEqual(['table'])
  })

  it('makes a table of two columns only under a heading', () => {
    const body = [['Font', 'Small print'], ['Theme', 'Midnight'], ['Layout', 'Wide']]
    expect(kinds(grid([['Setting', 'Value'], ...body], [10, 200]))).toEqual(['table'])
    expect(lay(grid(body, [10, 200])).text).toBe('Font Small print\nTheme Midnight\nLayout Wide')
  })

  it('leaves a numbered list alone', () => {
    const list = '1 Lift the lid\n2 Pour the milk in\n3 Wait a minute'
    expect(lay(prose(list))).toMatchObject({ text: list, notes: [] })
  })
})

describe('reading order', () => {
  const LEFT = 'The harbour office will open at six\nwhen the first of the boats come in\nand all the fish is put on the scales\nby the wall.'
  const RIGHT = 'In winter the ferry will only make\ntwo trips a day, and tickets for it\nare sold from the little white kiosk\nat the pier.'
  const columns = [...prose(LEFT, { y: 50 }), ...prose(RIGHT, { x: 290, y: 50 })]

  it('reads a heading, then each column', () => {
    const heading = 'Notes for all those who will visit the harbour this winter'
    expect(lay([...columns, ...prose(heading)]).text).toBe([heading, LEFT, RIGHT].join('\n\n'))
  })

  it('reads straight across when told that there is one block', () => {
    expect(lay(columns, true).text.split('\n')[0]).toBe('The harbour office will open at six In winter the ferry will only make')
  })

  it('reads a sidebar before the page, whose labels keep their values', () => {
    const sidebar = prose('Profile\nSecurity\nDevices\nBilling\nSign out', { leading: 1.75 })
    const form = grid([['Region', 'North'], ['Plan', 'Team'], ['Renews', 'March'], ['Seats', '25']], [160, 400], { y: 22 })
    expect(lay([...form, ...sidebar]).text).toBe('Profile\nSecurity\nDevices\nBilling\nSign out\n\nRegion North\nPlan Team\nRenews March\nSeats 25')
  })

  it('reads chat bubbles in turn', () => {
    const turns = ['Is it green?', 'Nearly', 'Tell me when', 'It passed', 'Thanks', 'Welcome']
    expect(lay(turns.flatMap((text, index) => prose(text, { x: index % 2 ? 400 : 10, y: 10 + 45 * index }))).text).toBe(turns.join('\n\n'))
  })

  it('levels a skewed page', () => {
    const tilt = line => ({ ...line, words: line.words.map(word => ({ ...word, box: { ...word.box, y: word.box.y + 0.07 * (word.box.x + word.box.width / 2) } })) })
    expect(lay(prose(LEFT).map(tilt)).text).toBe(LEFT)
  })
})

describe('spacing and doubt', () => {
  it('drops the spaces that engines put between Chinese characters', () => {
    expect(lay([{ text: '连 接 MySQL 失 败 请 重 试', box: { x: 0, y: 0, width: 200, height: 16 } }]).text).toBe('连接 MySQL 失败请重试')
  })

  it('keeps Chinese buttons apart, and Korean words', () => {
    expect(lay(grid([['取消', '确定']], [10, 90])).text).toBe('取消 确定')
    expect(lay(prose('다시 시도')).text).toBe('다시 시도')
  })

  it('lists doubtful tokens, and for Chinese only the doubtful part', () => {
    const [line] = prose('open fi1e 无法打开这个文件')
    line.words[1].confidence = 0.3
    Object.assign(line.words[2], { confidence: 0.2, confidences: [1, 1, 1, 0.2, 1, 1, 1, 1] })
    expect(lay([line]).notes).toEqual(['may be misread: "fi1e", "打开这"'])
  })

  it('gives nothing for nothing', () => {
    expect(lay([])).toEqual({ text: '', notes: [], blocks: [] })
    expect(lay([{ text: ' ', box: { x: 0, y: 0, width: 0, height: 0 } }], true).text).toBe('')
  })
})

describe('properties', () => {
  const place = { x: fc.integer({ min: 0, max: 900 }), y: fc.integer({ min: 0, max: 500 }), size: fc.integer({ min: 9, max: 40 }) }
  const word = fc.stringMatching(/^[a-z][a-z0-9_(){}=.]{0,8}$/)
  const words = fc.array(word, { minLength: 1, maxLength: 5 }).map(list => list.join(' '))
  const paragraph = fc.array(fc.tuple(fc.nat(3), words), { minLength: 1, maxLength: 6 })
    .map(lines => lines.map(([depth, text]) => '  '.repeat(depth) + text).join('\n'))
  const area = fc.oneof(
    fc.tuple(fc.constantFrom(code, prose), paragraph, fc.record(place)).map(([font, text, options]) => font(text, options)),
    fc.tuple(fc.array(fc.tuple(word, fc.oneof(word, fc.constant('')), words), { maxLength: 6 }), place.x, place.y)
      .map(([rows, x, y]) => grid(rows, [x, x + 110, x + 220], { y })),
  )
  const tokensOf = text => text.split(/\s+/).filter(token => !['', '|', '---'].includes(token)).toSorted()
  const settings = { seed: 20270102, numRuns: 300 }

  it('never drops or repeats a word, however the areas fall', () => {
    fc.assert(fc.property(fc.array(area, { maxLength: 5 }), fc.boolean(), fc.boolean(), (areas, singleBlock, bare) => {
      const lines = bare ? wordsOnly(areas.flat()) : areas.flat()
      expect(tokensOf(lay(lines, singleBlock).text)).toEqual(tokensOf(lines.map(line => line.text).join(' ')))
    }), settings)
  })

  it('takes only the numbers from numbered code, at any size and spacing', () => {
    fc.assert(fc.property(paragraph, fc.integer({ min: 1, max: 990 }), fc.double({ min: 1.15, max: 1.9, noNaN: true }), (body, first, leading) => {
      const text = `while limit(items):\n${body}\n\nwrite(mail)`
      expect(lay(numbered(text, count(first, text.split('\n').length), { leading })).text).toBe(text)
    }), settings)
  })
})
