// A real X11 desktop: Xvfb, a window manager, terminals and a clipboard owner.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { waitFor } from './wait.ts'

export const DESKTOP_PROGRAMS: string[] = ['Xvfb', 'openbox', 'xterm', 'xclip', 'xprop']

export interface Terminal {
  /** Replace what it shows. */
  show(text: string): Promise<void>
  close(): Promise<void>
}

export interface Desktop {
  env: { DISPLAY: string }
  /** `geometry` is in characters and then pixels, as xterm takes it. */
  open(app: string, title: string, text: string, geometry: string): Promise<Terminal>
  copy(type: string, data: Uint8Array | string): Promise<void>
  stop(): Promise<void>
}

async function end(child: ChildProcess): Promise<void> {
  if (child.kill()) await once(child, 'exit')
}

export async function startDesktop(size: string = '1280x800'): Promise<Desktop> {
  const folder = mkdtempSync(join(tmpdir(), 'readshot-desktop-'))
  const server = spawn('Xvfb', ['-displayfd', '3', '-screen', '0', `${size}x24`, '-nolisten', 'tcp', '-noreset'], { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] })
  const env = { DISPLAY: `:${String(await once(server.stdio[3] as Readable, 'data')).trim()}` }
  const options = { env: { PATH: process.env.PATH, HOME: folder, LANG: 'C.UTF-8', ...env } }
  const clients: ChildProcess[] = []
  const start = (program: string, ...args: string[]): ChildProcess => clients[clients.push(spawn(program, args, { ...options, stdio: 'ignore' })) - 1]!
  const ask = (program: string, ...args: string[]): string => String(spawnSync(program, args, options).stdout)
  const windowCount = (): number => ask('xprop', '-root', '_NET_CLIENT_LIST').split('0x').length - 1

  start('openbox')
  await waitFor('the window manager', () => ask('xprop', '-root', '_NET_CLIENT_LIST').includes('window id'))

  return {
    env,
    async open(app, title, text, geometry) {
      const [file, before] = [join(folder, `${clients.length}.txt`), windowCount()]
      let shown = 0
      // The new title comes after the text, so once it is set the terminal has had the text too.
      async function show(next: string): Promise<void> {
        const mark = `${title} ${++shown}`
        appendFileSync(file, `\x1b[?25l\x1b[2J\x1b[H\n${next}\x1b]2;${mark}\x07`)
        await waitFor('the terminal', () => ask('xprop', '-name', mark, 'WM_NAME').includes(mark))
        appendFileSync(file, `\x1b]2;${title}\x07`)
        await waitFor('the terminal', () => !ask('xprop', '-name', mark, 'WM_NAME').includes(mark))
        await sleep(300)
      }
      writeFileSync(file, '')
      const style = ['-fa', 'DejaVu Sans Mono', '-fs', '16', '-bg', 'white', '-fg', 'black', '-b', '16', '-geometry', geometry]
      const terminal = start('xterm', '-class', app, ...style, '-e', 'tail', '-s', '0.1', '-f', file)
      await waitFor('the window', () => windowCount() > before)
      await show(text)
      return {
        show,
        async close() {
          const count = windowCount()
          await end(terminal)
          await waitFor('the window to close', () => windowCount() < count)
        },
      }
    },
    async copy(type, data) {
      const file = join(folder, `${clients.length}.clip`)
      writeFileSync(file, data)
      start('xclip', '-quiet', '-selection', 'clipboard', '-t', type, file)
      await waitFor('the clipboard', () => ask('xclip', '-o', '-selection', 'clipboard', '-t', 'TARGETS').includes(type))
    },
    async stop() {
      await Promise.all(clients.map(end))
      await end(server)
      rmSync(folder, { recursive: true, force: true })
    },
  }
}
