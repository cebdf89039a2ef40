import { messageOf } from '../errors.ts'
import { loadNative, MissingProgram, onWayland, output, PASTE_INSTEAD } from './desktop.ts'

const NO_IMAGE = `the clipboard holds no image; copy one and try again, or ${PASTE_INSTEAD}`

async function fromWayland(): Promise<Uint8Array> {
  // wl-paste fails when the clipboard is empty.
  const listed = await output('wl-paste', ['--list-types']).catch((error: unknown) => {
    throw /nothing is copied|no selection/i.test(messageOf(error)) ? new Error(NO_IMAGE) : error
  })
  const offered = listed.toString().split('\n')
  // WSL offers only BMP.
  const type = ['png', 'bmp', 'tiff', 'webp', 'jpeg', 'gif'].map(name => `image/${name}`).find(name => offered.includes(name))
  if (!type) throw new Error(NO_IMAGE)
  return output('wl-paste', ['--no-newline', '--type', type])
}

async function fromSystem(): Promise<Uint8Array> {
  const clipboard = await loadNative('@mariozechner/clipboard', () => import('@mariozechner/clipboard'))
  let formats: string[]
  try {
    formats = clipboard.availableFormats()
  } catch (cause) {
    throw new Error(`cannot reach the display's clipboard (${messageOf(cause)}); ${PASTE_INSTEAD}`, { cause })
  }
  const image = await clipboard.getImageBase64().catch((cause: unknown) => {
    const offered = formats.find(format => format.startsWith('image/'))
    throw new Error(offered ? `the clipboard's ${offered} cannot be read; ${PASTE_INSTEAD}` : NO_IMAGE, { cause })
  })
  return Buffer.from(image, 'base64')
}

/** An image file's bytes. */
export async function clipboardImage(): Promise<Uint8Array> {
  if (!onWayland()) return fromSystem()
  // XWayland usually mirrors the clipboard.
  return fromWayland().catch((error: unknown) =>
    error instanceof MissingProgram ? fromSystem().catch(() => Promise.reject(error)) : Promise.reject(error),
  )
}
