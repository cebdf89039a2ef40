// Sets text as an engine would report it, so that layout is tested apart from recognition.
import { enclose, isWide } from '../../src/page.ts'

// Helvetica's widths, which differ from the rough ones that layout assumes.
const WIDTHS = { i: 0.22, l: 0.22, j: 0.22, f: 0.28, t: 0.28, r: 0.33, m: 0.83, w: 0.72, ' ': 0.28, '.': 0.28, ',': 0.28, ':': 0.28, '|': 0.26, 'I': 0.28, '-': 0.33 }
const proportional = character => (isWide(character) ? 1 : (WIDTHS[character] ?? (/[A-Z]/.test(character) ? 0.69 : 0.55)))
const monospace = character => (isWide(character) ? 1.2 : 0.6)

function set(widthOf, text, x, y, size) {
  const words = []
  let word
  for (const character of text) {
    const width = widthOf(character) * size
    if (character === ' ') word = undefined
    else {
      if (!word) words.push((word = { text: '', box: { x, y: y - size / 2, width: 0, height: size }, centres: [], confidence: 1 }))
      word.text += character
      word.centres.push(x + width / 2)
      word.box.width += width
    }
    x += width
  }
  return words.length === 0 ? [] : [{ text: words.map(each => each.text).join(' '), box: enclose(words.map(each => each.box)), words }]
}

const block = widthOf => (text, { x = 10, y = 10, size = 15, leading = 1.4 } = {}) =>
  text.split('\n').flatMap((line, index) => set(widthOf, line, x, y + index * leading * size, size))

export const prose = block(proportional)
export const code = block(monospace)

/** Cells at the given left edges. A cell may hold several lines. */
export function grid(rows, lefts, { y = 10, padding = 14, font = prose } = {}) {
  return rows.flatMap(cells => {
    const top = y
    y += padding + 20 * Math.max(...cells.map(cell => cell.split('\n').length))
    return cells.flatMap((cell, column) => font(cell, { x: lefts[column], y: top, leading: 4 / 3 }))
  })
}

/** An editor: line numbers set right, then the code. */
export function numbered(text, numbers, options = {}) {
  return [...code(numbers.map(number => String(number).padStart(4)).join('\n'), options), ...code(text, { ...options, x: (options.x ?? 10) + 58 })]
}

/** What an engine with no character positions returns. */
export const wordsOnly = lines => lines.map(line => ({ ...line, words: line.words.map(({ text, box }) => ({ text, box })) }))
