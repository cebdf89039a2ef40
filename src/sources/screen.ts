// Captures stay in memory; nothing here writes a file.
import { createHash } from 'node:crypto'
import type { Image, Window } from 'node-screenshots'
import { messageOf } from '../errors.ts'
import { decode } from '../image/decode.ts'
import { flatten } from '../image/flatten.ts'
import { loadNative, onWayland, output, PASTE_INSTEAD } from './desktop.ts'
import type { Loaded } from './load.ts'
import type { WindowInfo } from './source.ts'

type Library = typeof import('node-screenshots')

const MAC_PERMISSION = 'the app that started dsh needs permission under System Settings > Privacy & Security > Screen Recording'
/** macOS lists its menu bar and the like as windows, with titles even when permission is missing. */
const MAC_FURNITURE = ['Window Server', 'Dock', 'Control Center', 'SystemUIServer', 'Notification Center']
const SMALLEST_WINDOW = 40

async function attempt<T>(what: string, action: (library: Library) => T): Promise<T> {
  const library = await loadNative('node-screenshots', () => import('node-screenshots'))
  try {
    return action(library)
  } catch (cause) {
    throw new Error(`cannot ${what} (${messageOf(cause)}); ${process.platform === 'darwin' ? MAC_PERMISSION : PASTE_INSTEAD}`, { cause })
  }
}

// Electron does not allow buffers that native code owns, so ask for a copy there.
const pixelsOf = (image: Image): Buffer => image.toRawSync('electron' in process.versions)
const hashOf = (pixels: Buffer): string => createHash('sha1').update(pixels).digest('base64')

function describe(window: Window): WindowInfo | undefined {
  try {
    const frame = { x: window.x(), y: window.y(), width: window.width(), height: window.height() }
    if (window.isMinimized() || Math.min(frame.width, frame.height) < SMALLEST_WINDOW) return undefined
    return { id: window.id(), app: window.appName(), title: window.title(), frame }
  } catch {
    // It has just closed.
    return undefined
  }
}

/** Front to back. */
export async function listWindows(): Promise<WindowInfo[]> {
  const windows = await attempt('list the windows', ({ Window }) => Window.all().flatMap(window => describe(window) ?? []))
  return process.platform === 'darwin' ? windows.filter(({ app }) => !MAC_FURNITURE.includes(app)) : windows
}

/** Without permission, macOS hides titles and captures only the wallpaper, and reports no error. */
async function permissionNotes(): Promise<string[]> {
  if (process.platform !== 'darwin' || (await listWindows()).some(({ title }) => title)) return []
  return [`windows may be missing from this capture: ${MAC_PERMISSION}`]
}

/** `display` is a number from 1, where 1 is the main one, or a name. */
export async function captureScreen(display?: string): Promise<Loaded> {
  if (onWayland()) {
    const named = display !== undefined && display !== '1'
    if (named && /^\d+$/.test(display)) throw new Error('on Wayland, give the display’s name, such as DP-1, or leave it out for all of them')
    return { raster: await decode(await output('grim', ['-l', '1', ...(named ? ['-o', display] : []), '-'])) }
  }
  const monitors = await attempt('reach the display', ({ Monitor }) => Monitor.all().sort((a, b) => Number(b.isPrimary()) - Number(a.isPrimary())))
  const monitor = monitors[Number(display ?? 1) - 1] ?? monitors.find(candidate => candidate.name() === display)
  if (!monitor) throw new Error(`there is no display ${display ?? 1}; this machine has ${monitors.length}, counted from 1`)
  const image = await attempt('capture the screen', () => monitor.captureImageSync())
  return { raster: flatten(pixelsOf(image), image.width, image.height), notes: await permissionNotes() }
}

function captureById(id: number): Promise<Image> {
  return attempt('capture the window', ({ Window }) => {
    const window = Window.all().find(candidate => candidate.id() === id)
    if (!window) throw new Error('it has closed')
    return window.captureImageSync()
  })
}

export async function hashWindow(id: number): Promise<string> {
  return hashOf(pixelsOf(await captureById(id)))
}

/** The window with this id, or else the frontmost whose app or title has this text. */
export async function captureWindow(wanted: string): Promise<Loaded> {
  const windows = await listWindows()
  const text = wanted.toLowerCase()
  const found =
    windows.find(({ id }) => id === Number(wanted)) ??
    windows.find(({ app, title }) => app.toLowerCase() === text || title.toLowerCase() === text) ??
    windows.find(({ app, title }) => app.toLowerCase().includes(text) || title.toLowerCase().includes(text))
  if (!found) {
    // Titles are left out: they can be private, and only one window was asked for.
    const open = windows.map(({ id, app }) => `${id} (${app})`).join(', ') || 'none'
    const hints = onWayland() ? ['Wayland lists only X11 windows, so capture the screen instead'] : await permissionNotes()
    throw new Error([`no window matches ${JSON.stringify(wanted)}`, `the open ones are ${open}`, ...hints].join('; '))
  }
  const image = await captureById(found.id)
  const pixels = pixelsOf(image)
  const window = { ...found, hash: hashOf(pixels) }
  return { window, raster: flatten(pixels, image.width, image.height), notes: await permissionNotes() }
}
