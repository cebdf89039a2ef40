// Builds dist/. Libraries are bundled or copied in, because dsh refuses a plugin if anything that it installs has an install script.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild'

const ORT = 'onnxruntime-web/dist/ort.node.min.mjs'
const TESSERACT_WORKER = 'tesseract.js/src/worker-script/node/index.js'
const COPIED = [
  'onnxruntime-web/dist/ort-wasm-simd-threaded.mjs',
  'onnxruntime-web/dist/ort-wasm-simd-threaded.wasm',
  ...readdirSync('node_modules/tesseract.js-core').filter(file => /^tesseract-core[\w-]*-lstm\.(js|wasm)$/.test(file)).map(file => `tesseract.js-core/${file}`),
]

const manifest = JSON.parse(readFileSync('package.json', 'utf8'))
const installed = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies })

/** Leave an import unbundled, and point it at a file in dist/runtime/. */
function redirect(filter: RegExp, to: (path: string) => string): Plugin {
  return { name: filter.source, setup: ({ onResolve }) => onResolve({ filter }, ({ path }) => ({ path: to(path), external: true })) }
}

async function bundle(options: BuildOptions): Promise<Metafile> {
  const common = { bundle: true, platform: 'node', target: 'node20', external: [...installed, 'encoding'], logLevel: 'warning' } as const
  return (await build({ ...common, external: [...common.external], ...options, metafile: true })).metafile
}

/** The licence of every package that has code in dist/. */
function licences(files: string[]): string {
  const folders = new Set(files.map(file => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0]).filter(folder => folder !== undefined))
  return [...folders].sort().map(folder => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
    const texts = readdirSync(folder).filter(file => /^(licen[cs]e|notice)/i.test(file)).map(file => readFileSync(join(folder, file), 'utf8'))
    return [`## ${name} ${version} (${license})`, ...texts].join('\n\n')
  }).join('\n\n')
}

rmSync('dist', { recursive: true, force: true })
const bundles = await Promise.all([
  bundle({
    entryPoints: {
      index: 'src/index.ts',
      cli: 'src/cli/main.ts',
      worker: 'src/worker/main.ts',
      history: 'src/history/main.ts',
      screen: 'src/engines/screen/thread.ts',
    },
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    plugins: [redirect(/^onnxruntime-web$/, () => `./runtime/${ORT}`)],
    // For the CommonJS libraries in the bundle.
    banner: { js: `import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);` },
    define: { __dirname: '"."' },
  }),
  bundle({ entryPoints: [`node_modules/${ORT}`], outfile: `dist/runtime/${ORT}`, format: 'esm', minify: true }),
  bundle({
    entryPoints: [`node_modules/${TESSERACT_WORKER}`],
    outfile: `dist/runtime/${TESSERACT_WORKER}`,
    format: 'cjs',
    // tesseract.js asks for the larger cores, with the legacy engine, even when told to use LSTM alone.
    plugins: [redirect(/^tesseract\.js-core\//, path => `../../../../${path.replace(/(-lstm)?$/, '-lstm')}.js`)],
  }),
])
for (const file of COPIED) cpSync(`node_modules/${file}`, `dist/runtime/${file}`)
writeFileSync('dist/runtime/package.json', '{ "type": "commonjs" }\n')
writeFileSync('dist/LICENSES.md', licences([...bundles.flatMap(({ inputs }) => Object.keys(inputs)), ...COPIED.map(file => `node_modules/${file}`)]))
