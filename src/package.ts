import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { Worker } from 'node:worker_threads'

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

/** Starts a thread, given its entry's name in dist/ and its path in src/. */
export function startThread(name: string, source: string): Worker {
  // Short-lived buffers are freed only when the young generation fills.
  const resourceLimits = { maxYoungGenerationSizeMb: 3 }
  if (isBuilt) return new Worker(packageFile('dist', `${name}.js`), { resourceLimits })
  // tsx does not carry over to threads.
  const [loader, entry] = [runtimeFile('tsx/dist/esm/api/index.mjs'), packageFile('src', source)].map(path => JSON.stringify(pathToFileURL(path)))
  return new Worker(`import(${loader}).then(tsx => tsx.register()).then(() => import(${entry}))`, { eval: true, execArgv: [], resourceLimits })
}

/** Node's arguments for starting one of the package's child processes. */
export function entryArguments(name: 'worker' | 'history'): string[] {
  if (isBuilt) return [packageFile('dist', `${name}.js`)]
  return ['--import', `file://${createRequire(import.meta.url).resolve('tsx')}`, packageFile('src', name, 'main.ts')]
}
