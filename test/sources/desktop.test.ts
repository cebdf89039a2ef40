import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { LINES, pathOf } from '../support/fixtures.ts'
import { testFolder } from '../support/folder.ts'
import { startReader, TICKET } from '../support/reader.ts'

afterEach(() => vi.unstubAllEnvs())

describe.runIf(process.platform === 'linux')('on Linux', () => {
  it.each([['', 'this machine has no display'], ['nonsense', /reach the display|list the windows/]])('DISPLAY=%j is explained', async (display, cause) => {
    vi.stubEnv('DISPLAY', display).stubEnv('WAYLAND_DISPLAY', '')
    const reader = startReader()
    for (const source of [{ kind: 'clipboard' }, { kind: 'screen' }, { kind: 'window', window: 'x' }]) {
      await expect(reader.read(source, TICKET)).rejects.toThrow(cause)
    }
  })

  // No compositor runs here: these scripts stand in for wl-paste and grim.
  it('Wayland goes through wl-paste and grim, and names them if they are missing', async () => {
    const folder = testFolder()
    const install = (name, script) => writeFileSync(join(folder, name), `#!/bin/sh\n/bin/cat > /dev/null\n${script}\n`, { mode: 0o755 })
    vi.stubEnv('DISPLAY', '').stubEnv('WAYLAND_DISPLAY', 'stand-in').stubEnv('PATH', folder)
    const reader = startReader()
    const read = async kind => (await reader.read({ kind }, TICKET)).text
    await expect(read('screen')).rejects.toThrow('Wayland needs grim')
    await expect(read('clipboard')).rejects.toThrow('Wayland needs wl-paste')
    install('wl-paste', 'echo "Nothing is copied" >&2; exit 1')
    await expect(read('clipboard')).rejects.toThrow('the clipboard holds no image')
    install('wl-paste', `case "$*" in --list-types) printf 'text/html\\nimage/png\\n';; *image/png) /bin/cat '${pathOf('chat')}';; esac`)
    install('grim', `/bin/cat '${pathOf('warm')}'`)
    expect([await read('clipboard'), await read('screen')]).toEqual([LINES.chat[0], LINES.warm[0]])
  })
})
