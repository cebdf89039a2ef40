// The packed tarball, installed with npm outside the checkout.
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, beforeEach } from 'vitest'
import { TARBALL } from '../support/pack.ts'

export let root
/** An empty working folder, new for each test. */
export let cwd

export function withCommand() {
  beforeAll(() => {
    root = realpathSync(mkdtempSync(join(tmpdir(), 'readshot-cli-')))
    execFileSync('npm', ['install', '--prefix', root, '--no-audit', '--no-fund', TARBALL], { stdio: 'pipe' })
  })
  beforeEach(() => {
    cwd = join(mkdtempSync(join(root, 'test-')), 'work')
    mkdirSync(cwd)
  })
  afterAll(() => rmSync(root, { recursive: true, force: true }))
}

export const bin = () => join(root, 'node_modules/.bin/readshot')
export const dshHome = () => join(cwd, '../home')

/** Runs on the Node that started the tests, which may be older than the one that dsh needs. */
export function readshot(args, { node = process.env.SYSTEM_NODE ?? process.execPath, env, input, under = [] } = {}) {
  const { DISPLAY: _x11, WAYLAND_DISPLAY: _wayland, ...headless } = process.env
  const [program, ...rest] = [...under, node, bin(), ...args]
  const { status, stdout, stderr } = spawnSync(program, rest, { cwd, input, encoding: 'utf8', env: { ...headless, DSH_HOME: dshHome(), ...env } })
  return { status, stdout, stderr }
}
