import { setTimeout as sleep } from 'node:timers/promises'
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import { parseConfig } from '../../src/config.ts'
import { History } from '../../src/history/index.ts'
import { DESKTOP_PROGRAMS, startDesktop } from '../support/desktop.ts'
import { testFolder } from '../support/folder.ts'
import { lacks } from '../support/programs.ts'
import { startReader, TICKET } from '../support/reader.ts'

describe.skipIf(lacks(...DESKTOP_PROGRAMS))('scanning real windows', () => {
  let desktop
  beforeEach(async () => {
    desktop = await startDesktop()
    vi.stubEnv('DSH_HOME', testFolder()).stubEnv('DISPLAY', desktop.env.DISPLAY).stubEnv('WAYLAND_DISPLAY', '')
  })
  afterEach(() => desktop.stop().then(() => vi.unstubAllEnvs()))

  function start(watch, foreground) {
    const history = new History(parseConfig({ watch: { enabled: true, pauseMs: 0, ...watch } }).config, foreground)
    onTestFinished(() => history.close())
    return history
  }
  const texts = async history => (await history.list()).map(({ text }) => text)

  it('reads from the front, and only what has changed, even after a restart', async () => {
    const back = await desktop.open('Editor', 'notes', 'Water the plants', '40x4+20+20')
    const front = await desktop.open('Console', 'tests', 'Seven tests are failing', '40x4+20+400')
    const history = start()
    expect(await history.scan({ limit: 1 })).toMatchObject({ windows: [{ app: 'Console' }], read: 1 })
    expect(await history.scan()).toMatchObject({ read: 1, unchanged: 1 })
    expect(await start().scan()).toMatchObject({ read: 0, unchanged: 2 })
    await back.show('Feed the cat')
    expect(await history.scan()).toMatchObject({ read: 1, unchanged: 1 })
    // Other pixels with the same text, as a blinking cursor makes.
    await back.show('\nFeed the cat')
    expect(await history.scan()).toMatchObject({ read: 1, unchanged: 1 })
    expect(await texts(history)).toEqual(['Feed the cat', 'Water the plants', 'Seven tests are failing'])
    await front.close()
    expect(await history.snapshot()).toMatchObject([{ title: 'notes', text: 'Feed the cat', frame: { x: expect.any(Number) }, blocks: { length: 1 } }])
  })

  it('skips a password manager, even where it covers another window', async () => {
    await desktop.open('Editor', 'notes', 'Water the plants', '60x12+20+20')
    await desktop.open('KeePassXC', 'vault', 'secret swordfish', '26x3+300+200')
    const history = start({ accuracy: 'fast' })
    expect(await history.scan()).toMatchObject({ windows: [{ app: 'Editor' }], failures: [] })
    expect(await texts(history)).toEqual(['Water the plants'])
  })

  it("waits for the user's reads", async () => {
    await desktop.open('Editor', 'notes', 'Water the plants', '40x4+20+20')
    const foreground = startReader({ timeoutMs: 170_000 })
    const history = start({}, foreground)
    let release
    const scan = history.scan()
    // A read that arrives while the window is being read, and stays until it is let go.
    await vi.waitUntil(() => foreground.listenerCount('read') > 0, { timeout: 60_000, interval: 5 })
    const held = foreground.read(() => new Promise((_, reject) => (release = reject)), TICKET).catch(() => {})
    await vi.waitUntil(() => foreground.listenerCount('read') === 0, { timeout: 60_000 })
    await sleep(1000)
    expect(await texts(history)).toEqual([])
    release(new Error('done'))
    await held
    expect(await scan).toMatchObject({ read: 1, failures: [] })
  })
})
