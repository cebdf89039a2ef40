import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { runHelper } from '../../src/engines/system/run.ts'
import { parseVisionLines } from '../../src/engines/vision/index.ts'
import { parseWindowsReadings } from '../../src/engines/windows/index.ts'
import { temporaryFolder } from './support.ts'

const folder = temporaryFolder()
const node = script => [process.execPath, '-e', script] as const

test('a helper that reads stdin to the end finishes, with or without an image', async () => {
  const counter = node('console.log("a warning"); console.log(fs.readFileSync(0).length)')
  expect(await runHelper(counter, [], new Uint8Array(3e6))).toBe(3e6)
  expect(await runHelper(counter, [])).toBe(0)
})

test('a helper that sleeps is killed, even if it ignores SIGTERM', async () => {
  const file = join(folder, 'pid')
  const controller = new AbortController()
  const sleeper = node(
    'process.on("SIGTERM", () => {}); fs.writeFileSync(process.argv[1], `${process.pid}`); setInterval(() => {}, 1e3)',
  )
  const running = runHelper(sleeper, [file], undefined, controller.signal)
  await vi.waitUntil(() => existsSync(file) && readFileSync(file, 'utf8'), 30_000)
  controller.abort(new Error('stop'))
  await expect(running).rejects.toThrow('stop')
  expect(() => process.kill(Number(readFileSync(file, 'utf8')), 0)).toThrow('ESRCH')
})

test.each([
  [['no-such-helper'], 'no-such-helper gave ENOENT'],
  [node('process.exit(3)'), 'gave 3'],
  [node('process.kill(process.pid, "SIGKILL")'), 'SIGKILL'],
  [node(''), 'did not print JSON'],
])('a broken helper gives its cause: %j', async (command, cause) => {
  await expect(runHelper(command, [], new Uint8Array(3e6))).rejects.toThrow(cause)
})

test('whatever a helper prints gives well-formed lines, or an error that says so', () => {
  const or = right => fc.oneof({ arbitrary: right, weight: 12 }, { arbitrary: fc.jsonValue({ maxDepth: 1 }), weight: 1 })
  const number = or(fc.integer({ min: 0, max: 500 }))
  const word = or(
    fc.record({
      text: or(fc.string()),
      confidence: number,
      box: or(fc.record({ x: number, y: number, width: number, height: number })),
    }),
  )
  const list = item => or(fc.array(item, { maxLength: 2 }))
  const size = { width: 10, height: 10 }
  const isSound = parse => reply => {
    try {
      return parse(reply, size)
        .flat()
        .every(({ text, box }) => typeof text === 'string' && Object.values(box).every(value => typeof value === 'number'))
    } catch (error) {
      return error.message.startsWith('the helper printed')
    }
  }
  fc.assert(fc.property(list(word), isSound(parseVisionLines)), { seed: 1, numRuns: 300 })
  const reading = or(fc.record({ angle: number, lines: list(or(fc.record({ words: list(word) }))) }))
  fc.assert(fc.property(list(reading), isSound(parseWindowsReadings)), { seed: 1, numRuns: 300 })
})
