import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { parse } from 'yaml'
import { createScreenEngine } from '../../src/engines/screen/index.ts'
import { decode } from '../../src/image/decode.ts'
import { layOut } from '../../src/layout/index.ts'
import { lacks } from '../support/programs.ts'

const engine = createScreenEngine()
afterAll(() => engine.close())

const file = name => readFileSync(join(import.meta.dirname, 'screenshots', name))
const pythonTree = input => execFileSync('python3', ['-c', 'import ast, sys; print(ast.dump(ast.parse(sys.stdin.buffer.read())))'], { input }).toString()

describe.each([['python', pythonTree], ['json', JSON.parse], ['yaml', parse]])('a screenshot of %s', (language, parser) => {
  it.skipIf(language === 'python' && lacks('python3')).each(['', '-numbered'])('parses to what its source does %s', async variant => {
    const { lines } = await engine.read(await decode(file(`${language}${variant}.png`)), {}, new AbortController().signal)
    expect(parser(layOut(lines, { singleBlock: false }).text)).toEqual(parser(file(`${language}.txt`).toString()))
  }, 60_000)
})
