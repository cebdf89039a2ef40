import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createWindowsEngine, parseWindowsReadings } from '../../src/engines/windows/index.ts'
import { lacks } from '../support/programs.ts'
import { blank, inLanguage, NEVER, temporaryFolder, texts } from './support.ts'

const folder = temporaryFolder()
let scenes = 0

function windowsSeeing(scene) {
  const path = join(folder, `${scenes++}.json`)
  writeFileSync(path, JSON.stringify(scene))
  const standIn = ['test/engines/stand-ins/powershell.ps1', join(folder, 'WinRT.dll'), path]
  return createWindowsEngine(['pwsh', '-NoProfile', '-NonInteractive', '-File', ...standIn])
}

// Windows is given a margin of 24 pixels.
const pack = (...lines) => ({
  Lines: lines.map((line, row) => ({
    Words: line.split(' ').map((Text, i) => ({ Text, BoundingRect: { X: 24 + i * 30, Y: 24 + row * 30, Width: 25, Height: 20 } })),
  })),
})

test('the script is ASCII, which is all that PowerShell 5.1 reads the same everywhere', () => {
  expect(readFileSync('src/engines/windows/helper.ps1').every(byte => byte < 128)).toBe(true)
})

test('boxes of tilted text are turned back onto the image', () => {
  const reply = [{ angle: 90, lines: [{ words: [{ text: 'a', box: { x: 80, y: 45, width: 10, height: 10 } }] }] }]
  expect(parseWindowsReadings(reply, { width: 100, height: 100 })[0][0].box).toMatchObject({
    x: expect.closeTo(45),
    y: expect.closeTo(80),
  })
})

describe.skipIf(lacks('pwsh'))('the real script', () => {
  test('reads one word in one language from a thin strip, and names the pack that is missing', async () => {
    const engine = windowsSeeing({ packs: { 'en-US': pack('Café') } })
    expect(await engine.prepare(inLanguage('eng+chi_sim'))).toEqual([
      expect.stringMatching(/no OCR pack for zh-Hans.*Add-WindowsCapability -Online -Name "Language\.OCR~~~zh-CN~0\.0\.1\.0"/),
    ])
    const box = { x: 0, y: 0, width: 25, height: 20 }
    expect((await engine.read(blank(200, 20), inLanguage('eng+chi_sim'), NEVER)).lines).toEqual([
      { text: 'Café', box, words: [{ text: 'Café', box }] },
    ])
  })

  test('takes each line from the language that read it best, and shrinks an image that is too wide', async () => {
    const packs = {
      'en-US': pack('Connection failed', 'MySQL'),
      'zh-Hans-CN': pack('Connect10n failed', '连 接 MySQL 失 败'),
      ru: pack(),
    }
    const read = await windowsSeeing({ packs }).read(blank(5104, 200), inLanguage('en,zh,ru'), NEVER)
    expect(texts(read)).toEqual(['Connection failed', '连接 MySQL 失败'])
    expect(read.lines[1].box.y).toBe(60)
  })

  test('is unavailable with no pack at all', async () => {
    const read = windowsSeeing({ packs: {} }).read(blank(50, 50), inLanguage('eng'), NEVER)
    await expect(read).rejects.toMatchObject({ name: 'EngineUnavailable', message: expect.stringContaining('~~~en-US~') })
  })

  test("passes on the system's error in its own language", async () => {
    const engine = windowsSeeing({ packs: { 'en-US': pack() }, failure: '参数错误。' })
    await expect(engine.read(blank(50, 50), inLanguage('eng'), NEVER)).rejects.toThrow('the helper failed: 参数错误。')
  })
})
