// Usage: node scripts/with-host.mjs SCRIPT [ARGS...]
// Installs whatever a fresh clone lacks, a real dsh included, and runs SCRIPT on the Node that dsh needs.
// Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const tools = join(root, 'test/host/tools')
const nodeFolder = join(tools, 'node_modules/node/bin')
const env = { ...process.env, SYSTEM_NODE: process.execPath, PATH: [nodeFolder, join(tools, 'node_modules/.bin'), process.env.PATH].join(delimiter) }

function install(folder, lockfile, command) {
  const stamp = join(folder, 'node_modules/.installed')
  const wanted = createHash('sha256').update(readFileSync(join(folder, lockfile))).digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return
  console.error(`${command} (in ${folder})`)
  const { status } = spawnSync(command, { cwd: folder, env, shell: true, stdio: ['ignore', 2, 2] })
  if (status !== 0) process.exit(status ?? 1)
  writeFileSync(stamp, wanted)
}

install(tools, 'package-lock.json', 'npm ci --no-audit --no-fund')
install(root, 'package-lock.json', 'npm install --no-save --ignore-scripts --no-audit --no-fund')
install(join(root, 'test/host/dsh'), 'pnpm-lock.yaml', 'pnpm install --frozen-lockfile --reporter=append-only')
process.exit(spawnSync(join(nodeFolder, 'node'), process.argv.slice(2), { cwd: root, env, stdio: 'inherit' }).status ?? 1)
