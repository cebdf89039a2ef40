import { spawnSync } from 'node:child_process'
import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { expect, it, onTestFinished } from 'vitest'
import { DESKTOP_PROGRAMS, startDesktop } from '../support/desktop.ts'
import { bytesOf, LINES, pathOf } from '../support/fixtures.ts'
import { lacksFonts } from '../support/fonts.ts'
import { TARBALL } from '../support/pack.ts'
import { makePdf } from '../support/pdf.ts'
import { lacks } from '../support/programs.ts'
import { bin, cwd, dshHome, readshot, root, withCommand } from './command.ts'

withCommand()

const said = (...pictures) => ({ status: 0, stdout: `${pictures.map(picture => LINES[picture][0]).join('\n\n')}\n`, stderr: '' })

it('is under 50 MB, and installs nothing that has an install script', () => {
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'))
  expect(Object.keys(packages)).toContain('node_modules/sharp')
  expect(Object.keys(packages).filter(name => packages[name].hasInstallScript)).toEqual([])
  expect(statSync(TARBALL).size).toBeLessThan(50e6)
})

it('prints the text of files and stdin, and writes nothing', () => {
  expect(readshot([pathOf('chat'), pathOf('blank'), '-'], { input: bytesOf('warm') })).toEqual(said('chat', 'warm'))
  expect(readshot([pathOf('blank')])).toEqual({ status: 0, stdout: '', stderr: '' })
  expect(readshot(['--engine', 'tesseract', pathOf('chat')])).toEqual(said('chat'))
  expect(readdirSync(join(cwd, '..'), { recursive: true })).toEqual(['work'])
})

it('gives each bad file one line, reads the rest and exits with 1', () => {
  writeFileSync(join(cwd, 'notes.png'), 'junk')
  writeFileSync(join(cwd, 'empty.png'), '')
  writeFileSync(join(cwd, 'huge.png'), '')
  truncateSync(join(cwd, 'huge.png'), 2 ** 32)
  const { status, stdout, stderr } = readshot(['none.png', 'notes.png', 'empty.png', 'huge.png', '.', pathOf('chat')])
  expect([status, stdout]).toEqual([1, said('chat').stdout])
  expect(stderr.trimEnd().split('\n')).toEqual([
    'readshot: none.png: no such file or directory',
    expect.stringMatching(/^readshot: notes.png: the file is not an image/),
    'readshot: empty.png: the file is empty',
    'readshot: huge.png: the file is 4096 MiB; the limit is 100 MiB',
    'readshot: .: this is a folder; name the images in it',
  ])
})

it('prints a line of JSON for each image', () => {
  const [read, blank] = readshot(['--json', pathOf('chat'), pathOf('blank')]).stdout.trimEnd().split('\n').map(line => JSON.parse(line))
  expect(Object.keys(read)).toEqual(['file', 'text', 'engine', 'ms', 'confidence', 'lines', 'notes'])
  expect(read).toMatchObject({ file: pathOf('chat'), text: LINES.chat[0], lines: [{ text: LINES.chat[0], box: { x: expect.any(Number) } }] })
  expect(blank).toMatchObject({ text: '', lines: [], notes: [] })
})

it('writes a file for each image to --out-dir, even when names collide', () => {
  copyFileSync(pathOf('warm'), join(cwd, 'chat.jpg'))
  expect(readshot(['--out-dir', 'out', pathOf('chat'), 'chat.jpg'])).toEqual({ status: 0, stdout: '', stderr: '' })
  expect(['chat.txt', 'chat-2.txt'].map(name => readFileSync(join(cwd, 'out', name), 'utf8'))).toEqual([said('chat').stdout, said('warm').stdout])
})

it('draws the blocks with --overlay', async () => {
  expect(readshot(['--overlay', 'out.png', pathOf('chat')])).toEqual(said('chat'))
  const { data, info } = await sharp(join(cwd, 'out.png')).removeAlpha().raw().toBuffer({ resolveWithObject: true })
  expect(info.width).toBe((await sharp(pathOf('chat')).metadata()).width)
  expect(data.includes(Buffer.from('0969da', 'hex'))).toBe(true)
})

it.each([
  ['our keys alone', 'maxChars: 100\n'],
  ['a patch with a BOM, CRLF and a quoted number', '\ufeff- id: other\r\n  config: !!js x\r\n- id: readshot\r\n  config:\r\n    MaxChars: "100"\r\n'],
])('reads --config with %s', (_name, text) => {
  writeFileSync(join(cwd, 'config.yml'), text)
  expect(readshot(['--config', 'config.yml', pathOf('stop')]).stderr).toMatch(/^\(OCR: the text was cut at the limit of 100 /m)
})

it("uses dsh's own config by default, and doctor reports what is wrong in it", () => {
  expect(readshot(['doctor'])).toMatchObject({ status: 0, stdout: expect.stringContaining('- tesseract: ready') })
  mkdirSync(dshHome())
  writeFileSync(join(dshHome(), 'cordis.patch.yml'), '- id: readshot\n  config: { psm: 99 }\n')
  expect(readshot(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringContaining('- psm: expected a whole number') })
})

it.each([
  [[], 'name an image'],
  [['--colour'], "Unknown option '--colour'"],
  [['--psm', 'x', 'a.png'], '--psm: expected a whole number'],
  [['--engine', 'magic', 'a.png'], '--engine: expected one of'],
  [['--language', 'klingon!', 'a.png'], '--language: unknown language'],
  [['--config', 'none.yml', 'a.png'], 'none.yml: no such file'],
])('refuses %j with exit code 2', (args, cause) => {
  expect(readshot(args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(cause) })
})

it.skipIf(process.platform !== 'linux' || lacks('script'))('shows progress on a terminal', () => {
  writeFileSync(join(cwd, 'book.pdf'), makePdf(Array.from({ length: 100 }, (_, page) => ({ lines: [`Chapter ${page + 1}`] }))))
  const command = `stty cols 200; '${bin()}' '${pathOf('chat')}' book.pdf`
  const { stdout } = spawnSync('script', ['-qec', command, '/dev/null'], { cwd, encoding: 'utf8', env: { ...process.env, DSH_HOME: dshHome() } })
  expect(stdout).toContain(`1/2 ${pathOf('chat')}\r\x1b[K`)
  expect(stdout).toContain('2/2 book.pdf, page 100 of 100\r\x1b[K\r\nChapter 100')
})

it('reads chosen pages of a PDF', () => {
  writeFileSync(join(cwd, 'a.pdf'), makePdf(['One', 'Two', 'Three'].map(word => ({ lines: [word] }))))
  expect(readshot(['--pages', '1,3-', 'a.pdf'])).toEqual({ status: 0, stdout: 'One\n\nThree\n', stderr: '' })
  expect(JSON.parse(readshot(['--json', '--pages', '2', 'a.pdf']).stdout)).toMatchObject({ page: 2, text: 'Two', engine: 'pdf' })
  readshot(['--out-dir', '.', 'a.pdf'])
  expect(readFileSync(join(cwd, 'a.txt'), 'utf8')).toBe('One\n\nTwo\n\nThree\n')
})

it.skipIf(lacksFonts())('renders a drawing, reads it back and analyses it', () => {
  const shapes = [{ type: 'text', x: 20, y: 20, text: 'Good morning' }, { type: 'rect', x: 0, y: 100, width: 300, height: 100, fill: '#0969da' }]
  const input = JSON.stringify({ width: 300, height: 200, shapes })
  expect(readshot(['render', '-', 'out.png', '--ocr'], { input })).toMatchObject({ status: 0, stdout: 'Good morning\n' })
  expect(JSON.parse(readshot(['analyze', 'out.png', '--region', '0,100,50,50', '--grid', '1']).stdout)).toMatchObject({ grid: [['#0969da']] })
})

it.skipIf(lacks(...DESKTOP_PROGRAMS))('reads the desktop, and scans, searches and forgets it', async () => {
  const desktop = await startDesktop()
  onTestFinished(() => desktop.stop())
  await desktop.open('Editor', 'notes', 'The build failed on step seven', '40x4+20+20')
  await desktop.copy('image/png', bytesOf('chat'))
  const run = (...args) => readshot(args, { node: process.execPath, env: desktop.env })
  expect(run('--clipboard', '--window', 'editor').stdout).toBe(`${LINES.chat[0]}\n\nThe build failed on step seven\n`)
  expect(run('scan')).toMatchObject({ status: 1, stderr: expect.stringContaining('history is off') })
  expect(readdirSync(join(cwd, '..'))).toEqual(['work'])

  mkdirSync(dshHome())
  writeFileSync(join(dshHome(), 'cordis.patch.yml'), '- id: readshot\n  config: { history: { enabled: true } }\n')
  expect(run('scan').stdout).toBe('Windows: 1; read: 1; unchanged: 0\n')
  expect(run('snapshot').stdout).toMatch(/Editor "notes" at \[[\d,]+\], read .*\n\w+ \[[\d,]+\]\nThe build failed/)
  run(pathOf('chat'))
  expect(JSON.parse(run('search', 'failed', '--json').stdout)).toMatchObject({ app: 'Editor', snippet: 'The build «failed» on step seven' })
  expect(run('forget').status).toBe(2)
  expect(run('forget', '--app', 'editor').stdout).toBe('Deleted: 1\n')
  expect(JSON.parse(run('history', '--json').stdout)).toMatchObject({ source: 'file', text: LINES.chat[0] })
})

it('names the Node that history needs, and still reads images without it', () => {
  const env = { NODE_OPTIONS: '--no-experimental-sqlite' }
  for (const args of [['search', 'x'], ['history'], ['snapshot'], ['scan'], ['forget', '--all']]) {
    expect(readshot(args, { node: process.execPath, env })).toMatchObject({ status: 1, stderr: expect.stringContaining('needs Node 22.19 or later') })
  }
  writeFileSync(join(cwd, 'config.yml'), 'history: true')
  expect(readshot(['--config', 'config.yml', pathOf('chat')], { node: process.execPath, env }))
    .toEqual({ ...said('chat'), stderr: expect.stringContaining('not saved to history: history needs Node') })
})
