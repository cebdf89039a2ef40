import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readInBands } from '../../src/engines/tiles.ts'

test('bands lose no line and repeat none, though they disagree on boxes and garble the lines that they cut', async () => {
  const page = fc.record({
    height: fc.integer({ min: 400, max: 5000 }),
    lineHeight: fc.integer({ min: 10, max: 40 }),
    gap: fc.integer({ min: 3, max: 60 }),
    jitter: fc.integer({ min: -1, max: 1 }),
  })
  const property = fc.asyncProperty(page, async ({ height, lineHeight, gap, jitter }) => {
    const tops = []
    for (let y = gap; y + lineHeight < height; y += lineHeight + gap) tops.push(y)
    let bands = 0
    const lines = await readInBands({ data: new Uint8Array(height * 3), width: 1, height }, 800, async band => {
      const start = band.data.byteOffset / 3
      const shift = bands++ % 2 ? jitter : 0
      return tops.flatMap((top, i) => {
        const [from, to] = [Math.max(0, top - start), Math.min(band.height, top + lineHeight - start)]
        return to > from
          ? { text: to - from === lineHeight ? `${i}` : 'cut', box: { x: 0, y: from + shift, width: 200, height: to - from } }
          : []
      })
    })
    expect(lines.sort((a, b) => a.box.y - b.box.y).map(line => line.text)).toEqual(tops.map((_, i) => `${i}`))
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})
