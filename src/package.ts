import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

// This module is one level below the package root both as src/package.ts and as a chunk in dist/.
const root = dirname(dirname(fileURLToPath(import.meta.url)))
const isBuilt = !import.meta.url.endsWith('.ts')

/** The absolute path of a file that ships in the package: tessdata/, models/, or anything under src/ that is not TypeScript. */
export function packageFile(...path: string[]): string {
  return join(root, ...path)
}

/** The absolute path of a library's file that is loaded by path. The build copies these to dist/runtime/. */
export function runtimeFile(specifier: string): string {
  return isBuilt ? packageFile('dist/runtime', specifier) : packageFile('node_modules', specifier)
}

/** Node's arguments for starting one of the package's child processes. */
export function entryArguments(name: 'worker' | 'history'): string[] {
  if (isBuilt) return [packageFile('dist', `${name}.js`)]
  return ['--import', `file://${createRequire(import.meta.url).resolve('tsx')}`, packageFile('src', name, 'main.ts')]
}
