// Each tool in real dsh, from the model's call to its getting the result.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { DESKTOP_PROGRAMS, startDesktop } from '../../test/support/desktop.ts'
import { startOllamaStandIn } from '../../test/support/ollama.ts'
import { lacks } from '../../test/support/programs.ts'
import { makeBook } from './command.ts'
import { medianOf, middleImage, ms, type Part, type Row, sendToRequest, timeTurn } from './setting.ts'

export const tools: Part = async setting => {
  const [dsh, middle, largest] = [await setting.dsh(), middleImage(setting), setting.images.at(-1)!]
  const book = join(setting.folder, 'tools.pdf')
  writeFileSync(book, makeBook(10))
  const drawing = { path: 'drawing.png', overwrite: true }
  const calls: [what: string, tool: string, args: object][] = [
    ['median image', 'ocr', { path: middle }],
    ['largest image', 'ocr', { path: largest }],
    ['a region of an attachment', 'ocr', { region: [0, 0, 400, 200] }],
    ['10 pages of a PDF', 'ocr', { path: book }],
    ['median image', 'image_analyze', { path: middle }],
    ['largest image', 'image_analyze', { path: largest }],
    ['median image, an Ollama that answers at once', 'image_describe', { path: middle }],
    ['largest image, the same', 'image_describe', { path: largest }],
    ['shapes', 'image_render', { ...drawing, shapes: [{ type: 'text', x: 20, y: 20, text: 'Good morning' }] }],
    ['Mermaid', 'image_render', { ...drawing, mermaid: 'graph LR\nBuild --> Test --> Release' }],
    ['search', 'ocr_history', { action: 'search', query: 'Chapter' }],
  ]
  const desktop = process.platform === 'linux' && !lacks(...DESKTOP_PROGRAMS) ? await startDesktop('1920x1080') : undefined
  let stopOllama: (() => void) | undefined
  try {
    const { host } = await startOllamaStandIn({}, stop => (stopOllama = stop))
    if (desktop) {
      await desktop.copy('image/png', await sharp(middle).png().toBuffer())
      await desktop.open('Terminal', 'build', 'The build failed on step seven\n'.repeat(20), '80x24+0+0')
      calls.push(['a 1080p screen', 'ocr', { source: 'screen' }], ['a window', 'ocr', { window: 'terminal' }], ['the clipboard', 'ocr', { source: 'clipboard' }])
    }
    dsh.patch([{ id: 'readshot', config: { render: true, history: true, allowCapture: true, ollama: { host } } }])
    await dsh.boot(desktop?.env)
    const rows: Row[] = []
    for (const [what, tool, args] of calls) {
      const chat = await dsh.newChat()
      await dsh.command(chat, '/permission workspace-write')
      await sendToRequest(dsh, chat, [middle])
      async function call(): Promise<number> {
        dsh.model.replies.push({ tool, args })
        const [asked, answered] = (await timeTurn(dsh, chat, [], 2)).requests
        const result = String(answered!.body!.messages.findLast(({ role }) => role === 'tool')?.content)
        if (/^(Error|undefined)/.test(result)) throw new Error(`${tool}, ${what}: ${result}`)
        return answered!.at - asked!.at
      }
      const first = await call()
      rows.push([`${tool}, ${what} (first call)`, `${ms(await medianOf(Math.min(3, setting.counts.runs), call))} (${ms(first)})`])
    }
    return rows
  } finally {
    stopOllama?.()
    await desktop?.stop()
  }
}
