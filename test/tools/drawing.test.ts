import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import sharp from 'sharp'
import { expect, it } from 'vitest'
import { parseDrawing } from '../../src/drawing.ts'
import { analyze } from '../../src/image/analyze.ts'
import { decode } from '../../src/image/decode.ts'
import { draw } from '../../src/image/draw.ts'
import { mermaidToSvg } from '../../src/image/mermaid.ts'
import { testFolder } from '../support/folder.ts'
import { lacksFonts } from '../support/fonts.ts'

const origin = { x: 0, y: 0 }
const analyzed = async (drawing, grid) => analyze({ raster: await decode((await draw(parseDrawing(drawing))).png), origin }, grid)
const hexesOf = ({ colors }) => colors.map(({ hex }) => hex)

it('gives exact colours, their shares, the grid and the content box', async () => {
  const shapes = [{ type: 'rect', x: 100, y: 50, width: 80, height: 25, fill: '#0969da' }, { type: 'rect', x: 100, y: 75, width: 80, height: 10, fill: '#f6f8fa' }]
  expect(await analyzed({ width: 200, height: 100, shapes }, 2)).toEqual({
    width: 200,
    height: 100,
    grid: [['#ffffff', '#ffffff'], ['#ffffff', '#9bc2ef']],
    colors: [{ hex: '#ffffff', share: 0.86 }, { hex: '#0969da', share: 0.1 }, { hex: '#f6f8fa', share: 0.04 }],
    content: { x: 100, y: 50, width: 80, height: 25 },
  })
})

it('analyses a single pixel', () => {
  expect(analyze({ raster: { data: Uint8Array.of(1, 2, 3), width: 1, height: 1 }, origin }, 2))
    .toMatchObject({ grid: [['#010203', '#010203'], ['#010203', '#010203']], content: null })
})

it.each([
  [{ type: 'line', x: 10, y: 50, x2: 90, y2: 50 }, { x: 10, y: 49, width: 80, height: 2 }],
  [{ type: 'circle', x: 50, y: 50, radius: 20, fill: 'red' }, { x: 30, y: 30, width: 40, height: 40 }],
  [{ type: 'ellipse', x: 50, y: 50, width: 60, height: 20, fill: 'red' }, { x: 20, y: 40, width: 60, height: 20 }],
])('draws %j where asked', async (shape, content) => {
  expect((await analyzed({ width: 100, height: 100, shapes: [shape] })).content).toEqual(content)
})

it.each([
  [{}, 'give either shapes or mermaid'],
  [{ shapes: [{ type: 'circle', x: 1, y: 1 }] }, 'shapes[0].radius: expected a number'],
  [{ shapes: [{ type: 'text', x: 1, y: 1, text: 'a', color: 'url(#a)' }] }, 'shapes[0].color: expected a colour'],
  [{ width: 1e5, shapes: [{ type: 'text', x: 1, y: 1, text: 'a' }] }, 'width: expected a whole number from 1 to 8192'],
  [{ mermaid: 'pie\n"a": 1' }, 'cannot draw this Mermaid'],
])('refuses %j', async (drawing, cause) => {
  await expect(analyzed(drawing)).rejects.toThrow(cause)
})

it.skipIf(lacksFonts())('keeps markup as text, and loads no file', async () => {
  const file = join(testFolder(), 'red.png')
  await sharp({ create: { width: 50, height: 50, channels: 3, background: '#ff0000' } }).toFile(file)
  const markup = `</text><rect width='99' height='99' fill='red'/><image href='${pathToFileURL(file)}' width='99' height='99'/><text>`
  const mermaid = `graph TD\nA["${markup}"]\nstyle A fill:url(${pathToFileURL(file)})"/><rect fill="red" width="99" height="99`
  for (const drawing of [{ shapes: [{ type: 'text', x: 0, y: 0, text: `${markup}\0&` }] }, { mermaid }]) {
    const analysis = await analyzed(drawing)
    expect(analysis.content).not.toBeNull()
    expect(hexesOf(analysis)).not.toContain('#ff0000')
  }
  expect(mermaidToSvg(mermaid)).not.toMatch(/url\((?!#)|@import|<image/)
})

it.each([
  'graph LR\nA["var(--fg) url(x)"] -->|yes| B{Ship}',
  'stateDiagram-v2\n[*] --> Idle',
  'sequenceDiagram\nAlice->>Bob: Hello',
  'classDiagram\nAnimal <|-- Duck\nDuck : +swim()',
  'erDiagram\nUSER ||--o{ ORDER : places',
  'xychart-beta\nx-axis [a, b]\nbar [1, 2]',
])('draws %j with every colour worked out', async mermaid => {
  expect(mermaidToSvg(mermaid).replace('>var(--fg) url(x)<', '><')).not.toMatch(/var\(|color-mix/)
  const analysis = await analyzed({ mermaid })
  expect([hexesOf(analysis)[0], analysis.content]).toEqual([expect.stringMatching(/^#f/), expect.any(Object)])
})
