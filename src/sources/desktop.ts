// What the clipboard and the screen have in common.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { codeOf, messageOf } from '../errors.ts'
import { MAX_IMAGE_BYTES } from '../image/limits.ts'

export const PASTE_INSTEAD: string = 'ask the user to paste the image into the chat'

const hasDisplayServers = process.platform !== 'darwin' && process.platform !== 'win32'

export const onWayland = (): boolean => hasDisplayServers && Boolean(process.env.WAYLAND_DISPLAY)

export class MissingProgram extends Error {}

/** Run one of Wayland's programs and return what it prints. */
export async function output(program: string, args: string[]): Promise<Buffer> {
  const running = promisify(execFile)(program, args, { encoding: 'buffer', maxBuffer: MAX_IMAGE_BYTES })
  running.child.stdin?.end()
  try {
    return (await running).stdout
  } catch (cause) {
    if (codeOf(cause) === 'ENOENT') throw new MissingProgram(`Wayland needs ${program}, which is not installed; install it, or ${PASTE_INSTEAD}`)
    const said = String((cause as { stderr?: Buffer }).stderr ?? '').trim().split('\n')[0]
    throw new Error(`${program} failed (${said || messageOf(cause)}); ${PASTE_INSTEAD}`, { cause })
  }
}

/** Load a prebuilt library, which not every platform has. */
export async function loadNative<T>(name: string, load: () => Promise<T>): Promise<T> {
  if (hasDisplayServers && !process.env.DISPLAY) {
    throw new Error(`${onWayland() ? 'Wayland does not let programs list windows' : 'this machine has no display'}; ${PASTE_INSTEAD}`)
  }
  try {
    return await load()
  } catch (cause) {
    const hint = hasDisplayServers ? ', and may need libxcb, libxrandr and dbus' : ''
    throw new Error(`${name} does not load on this machine${hint}; ${PASTE_INSTEAD}`, { cause })
  }
}
