import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DEBIAN_BITMAP_FONTS, DEBIAN_FONTS, DEBIAN_PHOTOS, DEBIAN_TEXT, NPM_PACKAGES } from './sources.ts'

export const WORK = process.env.READSHOT_TRAINING_DIR ?? join(import.meta.dirname, '..', '.cache', 'training')

export const assetDir = (name: string): string => join(WORK, 'assets', name)

/** Every regular file of an unpacked package whose path matches, in a stable order. */
export function assetFiles(name: string, pattern: RegExp): string[] {
  return readdirSync(assetDir(name), { recursive: true, withFileTypes: true })
    .filter(entry => entry.isFile())
    .map(entry => join(entry.parentPath, entry.name))
    .filter(path => pattern.test(path))
    .toSorted()
}

function unpack(name: string, script: string): void {
  if (existsSync(assetDir(name))) return
  const partial = assetDir('.partial')
  rmSync(partial, { recursive: true, force: true })
  for (const folder of [partial, dirname(assetDir(name))]) mkdirSync(folder, { recursive: true })
  execFileSync('bash', ['-euc', script, 'unpack', name], { cwd: partial, stdio: ['ignore', 'ignore', 'inherit'] })
  renameSync(partial, assetDir(name))
}

/** Download and unpack, without installing, whatever is not here yet. */
export function fetchAssets(): void {
  const debian = `apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$1"; dpkg -x ./*.deb .; rm ./*.deb
    find . -type f -name '*.gz' -exec gunzip -qf {} +
    find . -type f -name src.zip -exec unzip -q {} 'java.sql/*' 'java.net.http/*' 'java.base/java/util/*' ';'`
  for (const name of [...DEBIAN_FONTS, ...DEBIAN_BITMAP_FONTS, ...DEBIAN_TEXT, ...DEBIAN_PHOTOS]) unpack(name, debian)
  for (const name of NPM_PACKAGES) unpack(name, 'tar xzf "$(npm pack --silent "$1")" --strip-components 1; rm ./*.tgz')
}
