import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { DESKTOP_PROGRAMS, startDesktop } from '../support/desktop.ts'
import { lacks } from '../support/programs.ts'
import { waitFor } from '../support/wait.ts'
import { answerPrompts, callTool, dsh, expectRead, halt, turn, useHost, withDsh } from './chat.ts'
import { TEXT_MODEL } from './dsh.ts'

withDsh()

const HISTORY = { config: { history: { enabled: true } } }
const found = (chat, query) => waitFor(query, async () => (await dsh.command(chat, `/ocr search ${query}`)).text.includes('«'))

it('finds an attachment after a restart, from its own workspace only', async () => {
  await useHost(HISTORY)
  await turn(await dsh.newChat(), ['private'])
  await halt()
  await useHost(HISTORY)
  const chat = await dsh.newChat()
  expect(await callTool(chat, 'ocr_history', { action: 'search', query: 'MEETING' }))
    .toMatch(/^<image_ocr>\n## [\d :-]+ attachment\nThe «meeting» starts at noon\n<\/image_ocr>\ncount: 1$/)
  expect((await dsh.command(chat, '/ocr')).text).toContain('History: 1 entries')

  mkdirSync(join(dsh.root, 'other'))
  const elsewhere = await dsh.newChat(TEXT_MODEL, { cwd: join(dsh.root, 'other') })
  for (const args of [{ action: 'search', query: 'meeting' }, { action: 'history' }]) {
    expect(await callTool(elsewhere, 'ocr_history', args)).toContain('(OCR: nothing found)')
  }
  expect((await dsh.command(elsewhere, '/ocr search meeting')).text).toContain('«meeting»')
})

it('reads attachments while the file is corrupt, and /ocr says why', async () => {
  await useHost(HISTORY)
  const file = join(dsh.home, 'readshot/history.sqlite')
  mkdirSync(join(file, '..'), { recursive: true })
  writeFileSync(file, 'not a database '.repeat(500))
  onTestFinished(() => rmSync(file))
  const chat = await dsh.newChat()
  expectRead(await turn(chat, ['chat']), ['chat'])
  expect((await dsh.command(chat, '/ocr')).text).toContain(`History: ${file} is corrupt`)
})

it.skipIf(lacks(...DESKTOP_PROGRAMS))('watches windows, and shows an agent their text only with approval', async () => {
  const desktop = await startDesktop()
  onTestFinished(() => halt().then(() => desktop.stop()))
  const terminal = await desktop.open('Console', 'tests', 'Seven tests are failing', '40x4+20+20')
  await useHost({ config: { watch: { enabled: true, intervalMs: 1000 } } }, desktop.env)
  const chat = await dsh.newChat()
  await found(chat, 'failing')
  await terminal.show('Every test has passed')
  await found(chat, 'passed')

  const prompts = await answerPrompts('allowed-once')
  const ask = args => callTool(chat, 'ocr_history', args)
  const hit = await ask({ action: 'search', query: 'failing', app: 'console' })
  expect(hit).toContain('Console "tests"\nSeven tests are «failing»')
  expect(await ask({ action: 'search', query: 'failing', live: true })).toContain('nothing found')
  expect(await ask({ action: 'history', window: Number(/window (\d+)/.exec(hit)[1]) })).toMatch(/has passed[^]*are failing/)
  expect(await ask({ action: 'snapshot' })).toMatch(/Console "tests" at \[[\d,]+\], read .*\n\w+ \[[\d,]+\]\nEvery test has passed\n<\//)
  expect(await ask({ action: 'scan' })).toContain('Windows: 1; read: 0; unchanged: 1')
  expect(await ask({ action: 'search', query: 'failing', screen: false })).toContain('nothing found')
  expect(prompts).toHaveLength(5)

  await dsh.command(chat, '/permission danger-full-access')
  const refused = await ask({ action: 'search', query: 'failing' })
  expect(refused).toMatch(/nothing found[^]*allowCapture/)
  expect(await ask({ action: 'search', query: 'absent' })).toBe(refused)
  expect(await ask({ action: 'snapshot' })).toMatch(/^Error: .*allowCapture/)
})
