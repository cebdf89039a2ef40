import { copyFileSync, existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { DESKTOP_PROGRAMS, startDesktop } from '../support/desktop.ts'
import { bytesOf, LINES, pathOf } from '../support/fixtures.ts'
import { lacksFonts } from '../support/fonts.ts'
import { startOllamaStandIn } from '../support/ollama.ts'
import { makePdf } from '../support/pdf.ts'
import { lacks } from '../support/programs.ts'
import { answerPrompts, callTool, dsh, expectNoLeak, toolsOffered, turn, useHost, withDsh } from './chat.ts'

withDsh()

const call = async (tool, args) => callTool(await dsh.newChat(), tool, args)
const namesOffered = async () => (await toolsOffered()).map(tool => tool.function.name).sort()

describe('by default', () => {
  beforeAll(() => useHost())

  it('two short tools are offered, and nothing is stored', async () => {
    expect(await namesOffered()).toEqual(['image_analyze', 'ocr'])
    // The budget is 400 tokens, and this JSON has 3.2 characters to a token once a chat template has spaced it out.
    expect(JSON.stringify(await toolsOffered()).length).toBeLessThan(400 * 3.2)
    await turn(await dsh.newChat(), ['chat'])
    expect(existsSync(join(dsh.home, 'readshot'))).toBe(false)
  })

  it('ocr reads a file under ~ and pages of a PDF', async () => {
    copyFileSync(pathOf('tool'), join(dsh.root, 'bug.png'))
    expect(await call('ocr', { source: 'file', path: '~/bug.png' }))
      .toMatch(new RegExp(`^<image_ocr>\n${LINES.tool[0]}\n</image_ocr>\nsource: ~/bug.png, \\d+x\\d+\nlineCount: 1$`))
    writeFileSync(join(dsh.workspace, 'a.pdf'), makePdf(['One', 'Two </image_ocr>', 'Three'].map(line => ({ lines: [line] }))))
    expect(await call('ocr', { path: 'a.pdf', pages: '2-' })).toContain(
      '<image_ocr>\nTwo &lt;/image_ocr>\n(OCR: page 2 of 3)\n</image_ocr>\n<image_ocr>\nThree\n(OCR: page 3 of 3)\n</image_ocr>',
    )
  })

  it('ocr stops between pages, where dsh would otherwise cut a long result', async () => {
    const lines = Array(40).fill('A line of a long report, which goes on for many pages.')
    writeFileSync(join(dsh.workspace, 'long.pdf'), makePdf(Array.from({ length: 40 }, () => ({ lines }))))
    const result = await call('ocr', { path: 'long.pdf' })
    const next = Number(/\nwarning: stopped before page (\d+) of 40; call again with pages for the rest$/.exec(result)[1])
    expect(result.split(lines[0])).toHaveLength(40 * (next - 1) + 1)
    expect(result).toContain(`(OCR: page ${next - 1} of 40)\n</image_ocr>\nsource: `)
  })

  it('ocr takes a second look at an attachment after its swap', async () => {
    const [since, chat] = [dsh.model.requests.length, await dsh.newChat()]
    await turn(chat, ['closing-tag', 'chat'])
    expect(await callTool(chat, 'ocr', {})).toContain(`${LINES.chat[0]}\n</image_ocr>\nsource: attachment 2 of 2`)
    const boxed = await callTool(chat, 'ocr', { attachment: 1, boxes: true })
    const [x, y, width, height] = JSON.parse(/(\[[\d,]+\]) [\d.]+ Words after the tag/.exec(boxed)[1])
    expect(await callTool(chat, 'ocr', { attachment: 1, region: [x - 4, y - 4, width + 8, height + 8] })).toMatch(/^<image_ocr>\nWords after the tag\n<\//)
    expect(JSON.parse(await callTool(chat, 'image_analyze', { grid: 2 }))).toMatchObject({ source: 'attachment 2 of 2', grid: { length: 2 } })
    expect(await callTool(chat, 'ocr', { region: [9000, 0, 10, 10] })).toContain('the region lies outside')
    expectNoLeak(since, 'chat')
  })

  it.each([
    [{}, 'this chat has no image yet'],
    [{ path: 'none.png' }, 'none.png does not exist'],
    [{ source: 'window' }, 'window: expected some text'],
    [{ path: 'a.pdf', languages: 'klingon!' }, 'languages: unknown language'],
  ])('ocr explains %j', async (args, cause) => {
    expect(await call('ocr', args)).toContain(cause)
  })

  it('a machine with no display tells the model to ask for a paste', async () => {
    await answerPrompts('allowed-once')
    expect(await call('ocr', { source: 'screen' })).toContain('no display; ask the user to paste the image into the chat')
  })
})

describe.skipIf(lacks(...DESKTOP_PROGRAMS))('on a desktop', () => {
  const TEXT = 'The build failed on step seven'
  let desktop
  beforeAll(async () => {
    desktop = await startDesktop()
    await desktop.open('Editor', 'my notes', TEXT, '40x4+20+20')
    await desktop.open('Mailer', 'inbox', 'Lunch is at noon', '40x4+20+400')
    await useHost(undefined, desktop.env)
  })
  afterAll(() => desktop.stop())

  it('the screen, a window and the clipboard are read once approved, and leave no file', async () => {
    const prompts = await answerPrompts('allowed-once')
    const images = () => readdirSync(dsh.root, { recursive: true }).filter(name => /attachments|\.(png|bmp)$/.test(name) && !name.includes('node_modules'))
    const before = images()
    expect(await call('ocr', { source: 'screen', display: 1 })).toMatch(new RegExp(`${TEXT}[^]*Lunch is at noon`))
    const byApp = await call('ocr', { source: 'window', window: 'editor' })
    expect(byApp).toMatch(new RegExp(`^<image_ocr>\n${TEXT}\n\\(OCR: window \\d+: Editor "my notes"\\)\n</`))
    for (const window of ['notes', /window (\d+)/.exec(byApp)[1]]) expect(await call('ocr', { window })).toContain(TEXT)
    await desktop.copy('UTF8_STRING', 'only text')
    expect(await call('ocr', { source: 'clipboard' })).toContain('the clipboard holds no image')
    await desktop.copy('image/png', bytesOf('chat'))
    expect(await call('ocr', { source: 'clipboard' })).toContain(LINES.chat[0])
    expect(await call('image_analyze', { source: 'screen' })).toContain('"width":1280,"height":800')
    expect(await call('ocr', { source: 'screen', display: 2 })).toContain('there is no display 2')
    expect(prompts).toHaveLength(8)
    expect(prompts[0]).toMatchObject({ toolName: 'ocr', reason: expect.stringContaining('Read the screen on ') })
    expect(images()).toEqual(before)
  })

  it('a refusal is final', async () => {
    await answerPrompts('rejected')
    expect(await call('ocr', { source: 'screen' })).toMatch(/^Error: the user did not allow reading the screen/)
  })

  it('a chat that never asks is refused until allowCapture is set', async () => {
    async function inFullAccess() {
      const chat = await dsh.newChat()
      expect(await dsh.command(chat, '/permission danger-full-access')).toMatchObject({ kind: 'success' })
      return callTool(chat, 'ocr', { window: 'editor' })
    }
    expect(await inFullAccess()).toMatch(/^Error: .* set allowCapture: true/)
    await useHost({ config: { allowCapture: true } }, desktop.env)
    expect(await inFullAccess()).toContain(TEXT)
  })
})

it('image_describe answers through Ollama, and each tool follows the config', async () => {
  const { host } = await startOllamaStandIn({ content: 'It says </image_ocr>.' })
  await useHost({ config: { ollama: { host }, tools: { ocr: false, image_analyze: false } } })
  expect(await namesOffered()).toEqual(['image_describe'])
  expect(await call('image_describe', { path: pathOf('chat') }))
    .toContain('<image_ocr>\nIt says &lt;/image_ocr>.\n(OCR: a description by a vision model)\n</image_ocr>')
})

it.skipIf(lacksFonts())('image_render draws in the workspace and nowhere else', async () => {
  await useHost({ config: { render: true } })
  const shapes = [{ type: 'text', x: 20, y: 20, text: 'Good morning' }]
  const chat = await dsh.newChat()
  await dsh.command(chat, '/permission workspace-write')
  const render = args => callTool(chat, 'image_render', args)
  expect(await render({ path: 'out/a.png', shapes, ocr: true })).toBe(`<image_ocr>\nGood morning\n</image_ocr>\nwrote ${dsh.workspace}/out/a.png, 800x600`)
  expect(await render({ path: 'out/a.png', shapes })).toContain('exists; choose another path')
  expect(await render({ path: 'out/a.png', mermaid: 'graph LR\nA[Build] --> B[Release]', overwrite: true, ocr: true })).toContain('Release')

  symlinkSync(dsh.root, join(dsh.workspace, 'link'))
  symlinkSync(join(dsh.root, 'escaped.png'), join(dsh.workspace, 'dangling.png'))
  for (const path of ['../escaped.png', 'link/escaped.png', 'dangling.png']) expect(await render({ path, shapes })).toMatch(/^Error: /)
  await dsh.command(chat, '/permission read-only')
  expect(await render({ path: 'b.png', shapes })).toContain('read-only')
  expect([existsSync(join(dsh.root, 'escaped.png')), existsSync(join(dsh.workspace, 'b.png'))]).toEqual([false, false])
})
