// The installed package, on a machine where something is wrong.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { packageFile } from '../../src/package.ts'
import { LINES, pathOf } from '../support/fixtures.ts'
import { lacks } from '../support/programs.ts'
import { cwd, readshot, root, withCommand } from './command.ts'

withCommand()

const READ = { status: 0, stdout: `${LINES.chat[0]}\n`, stderr: '' }

function corrupt(path) {
  const file = join(root, 'node_modules/dsh-readshot', path)
  const whole = readFileSync(file)
  writeFileSync(file, whole.subarray(0, whole.length >> 1))
  onTestFinished(() => writeFileSync(file, whole))
}

it.each(['screen', 'tesseract'])('%s reads with no network, and with no temporary folder to write in', engine => {
  const [offline, log, notAFolder] = ['offline.cjs', 'attempts.log', 'tmp'].map(name => join(cwd, '..', name))
  writeFileSync(offline, `
    globalThis.fetch = require('node:net').Socket.prototype.connect = () => {
      require('node:fs').writeFileSync(${JSON.stringify(log)}, '')
      throw new Error('no network')
    }
  `)
  // Permissions would not stop root.
  writeFileSync(notAFolder, '')
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(offline)}`, TMPDIR: notAFolder, TEMP: notAFolder, TMP: notAFolder }
  expect(readshot(['--engine', engine, pathOf('chat')], { env })).toEqual(READ)
  expect([existsSync(log), readdirSync(cwd)]).toEqual([false, []])
})

it.skipIf(lacks('prlimit'))('under a 2 GiB memory cap, input past a limit is refused and a 4K screenshot is read', () => {
  const files = [packageFile('bench/corpus/awkward/huge.png'), '/dev/zero', packageFile('bench/corpus/rendered/large-06.png')]
  const { status, stdout, stderr } = readshot(['--json', ...files], { under: ['prlimit', `--data=${2 ** 31}`] })
  expect(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining('the limit is 100 megapixels'), expect.stringContaining('the limit of 100 MiB')])
  expect([status, JSON.parse(stdout).engine]).toEqual([1, 'screen'])
})

it.each(['models/reader.onnx', 'models/alphabet.json'])('with a corrupt %s, the next engine reads and doctor names the file', path => {
  corrupt(path)
  expect(JSON.parse(readshot(['--json', pathOf('chat')]).stdout)).toMatchObject({ text: LINES.chat[0], engine: expect.not.stringMatching('screen') })
  expect(readshot(['doctor']).stdout).toContain(`- screen: unavailable\n  - ${path} could not be loaded`)
})

it('with every engine corrupt, the read fails with each cause', () => {
  for (const path of ['models/finder.onnx', 'tessdata/eng.traineddata']) corrupt(path)
  expect(readshot(['--engine', 'screen,tesseract', '--language', 'eng', pathOf('chat')])).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/no engine could read the image \(screen: models\/finder\.onnx .*tesseract: eng\.traineddata /),
  })
})
