// A real `dsh web` in a throwaway home, talking to the stand-in model. scripts/with-host.mjs installs it.
import { type ChildProcess, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, extname, join } from 'node:path'
import { packageFile } from '../../src/package.ts'
import { waitFor } from '../support/wait.ts'
import { type Model, type ModelRequest, startModel } from './model.ts'

export const TEXT_MODEL = 'deepseek-v4-flash'
export const VISION_MODEL = 'stand-in-vision'

const DSH = packageFile('test/host/dsh/node_modules/@deepseek-ai/dsh')
// The running host inherits only these, so that no real key or proxy can reach it.
const INHERITED = /^(path|pathext|systemroot|comspec|lang|lc_\w+)$/i

export interface Upload {
  path: string
  name?: string
}

export interface ChatEvent {
  type: string
  surfaceOp?: unknown
  data: Record<string, unknown>
}

interface Run {
  child: ChildProcess
  output: string
  closed: Promise<unknown>
}

function encode({ path, name = basename(path) }: Upload): object {
  return { type: 'image', mediaType: `image/${extname(path).slice(1).toLowerCase().replace('jpg', 'jpeg')}`, name, data: readFileSync(path, 'base64') }
}

export class Dsh {
  readonly root: string = realpathSync(mkdtempSync(join(tmpdir(), 'readshot-dsh-')))
  readonly home: string = join(this.root, 'home')
  readonly workspace: string = join(this.root, 'workspace')
  readonly model: Model
  url = ''
  private host?: Run
  private readonly killHost = (): void => void this.host?.child.kill('SIGKILL')

  static async create(): Promise<Dsh> {
    return new Dsh(await startModel())
  }

  private constructor(model: Model) {
    this.model = model
    for (const folder of [this.home, this.workspace]) mkdirSync(folder)
    // JSON is YAML. This patch is applied last, so nothing can undo it.
    writeFileSync(join(this.root, 'offline.yml'), JSON.stringify([
      { id: 'session-telemetry-otel', disabled: true },
      { id: 'web-search-deepseek', disabled: true },
      { id: 'llm-deepseek', config: { baseURL: model.url, models: [{ id: TEXT_MODEL }, { id: VISION_MODEL, inputModalities: ['text', 'image'] }] } },
    ]))
    process.on('exit', this.killHost)
  }

  get pid(): number | undefined {
    return this.host?.child.pid
  }

  private launch(args: string[], env: NodeJS.ProcessEnv): Run {
    const entry = join(DSH, JSON.parse(readFileSync(join(DSH, 'package.json'), 'utf8')).bin.dsh)
    const child = spawn(process.execPath, [entry, ...args], {
      cwd: this.workspace,
      stdio: ['ignore', 'pipe', 'pipe'],
      env: { ...env, DSH_HOME: this.home, DSH_TELEMETRY_DISABLED: '1', DEEPSEEK_BASE_URL: this.model.url, DEEPSEEK_API_KEY: 'stand-in' },
    })
    const run = { child, output: '', closed: once(child, 'close') }
    for (const stream of [child.stdout, child.stderr]) stream.on('data', chunk => (run.output += chunk))
    return run
  }

  /** Plain `dsh plugin add`. */
  async install(spec: string): Promise<void> {
    const run = this.launch(['plugin', '--profile', 'web', 'add', spec], process.env)
    await run.closed
    if (run.child.exitCode !== 0) throw new Error(`dsh plugin add exited with ${run.child.exitCode}\n${run.output}`)
  }

  /** Write the user's cordis.patch.yml. A running host reloads it. */
  patch(rows: object[]): void {
    // Written in place, a running dsh may read it while it is empty, and then miss the second change.
    writeFileSync(join(this.root, 'next.patch.yml'), JSON.stringify(rows))
    renameSync(join(this.root, 'next.patch.yml'), join(this.home, 'cordis.patch.yml'))
  }

  async boot(env: NodeJS.ProcessEnv = {}): Promise<void> {
    await this.halt()
    const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name)))
    const { root } = this
    const host = (this.host = this.launch(
      ['--profile', 'web', '--patch', join(root, 'offline.yml'), '--no-open', '--host', '127.0.0.1', '--port', '0'],
      { ...inherited, HOME: root, USERPROFILE: root, TMPDIR: root, TEMP: root, TMP: root, ...env },
    ))
    this.url = await waitFor('dsh web to print its address', () => {
      if (host.child.exitCode !== null) throw new Error(`dsh web exited during boot\n${host.output}`)
      return /dsh web: (http:\/\/127\.0\.0\.1:\d+)/.exec(host.output)?.[1]
    })
  }

  /** Stop the host but keep its home, so that the next boot has its chats. */
  async halt(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    this.host?.child.kill(signal)
    const force = setTimeout(this.killHost, 8000)
    await this.host?.closed
    clearTimeout(force)
  }

  async stop(): Promise<void> {
    await this.halt()
    process.off('exit', this.killHost)
    this.model.stop()
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 })
  }

  /** Call the host's HTTP API. A refusal is thrown with its `details`. */
  async rpc<T>(method: string, payload: object = {}): Promise<T> {
    const response = await fetch(`${this.url}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
    }).catch((cause: unknown) => Promise.reject(new Error(`${method} failed\n${this.host?.output}`, { cause })))
    if (!response.ok) throw new Error(`${method}: HTTP ${response.status} ${await response.text()}`)
    const { result } = (await response.json()) as { result: { ok: boolean; value: T; error: { message: string; details: unknown } } }
    if (result.ok) return result.value
    throw Object.assign(new Error(`${method}: ${result.error.message}`), { details: result.error.details })
  }

  /** The model is always chosen, because dsh makes the last choice the default for later chats. */
  async newChat(model: string = TEXT_MODEL, options: object = {}): Promise<string> {
    const { sessionId } = await this.rpc<{ sessionId: string }>('session.create', { cwd: this.workspace, ...options })
    await this.selectModel(sessionId, model)
    return sessionId
  }

  async selectModel(sessionId: string, model: string): Promise<void> {
    await this.rpc('session.selectModel', { sessionId, provider: 'deepseek-official', model })
  }

  async events(sessionId: string, type?: string): Promise<ChatEvent[]> {
    const { events } = await this.rpc<{ events: { event: ChatEvent }[] }>('session.history', { sessionId, maxMessages: 1000 })
    return events.map(({ event }) => event).filter(event => !type || event.type === type)
  }

  async command(sessionId: string, line: string): Promise<{ kind: string; text: string }> {
    return (await this.rpc<{ result: { kind: string; text: string } }>('commands/execute', { args: { agentId: sessionId, line, images: [] } })).result
  }

  /** Send a message, and do not wait for the answer. */
  async prompt(sessionId: string, text: string, uploads: Upload[] = []): Promise<void> {
    await this.rpc('session.prompt', { sessionId, mode: 'queue', content: [...uploads.map(encode), { type: 'text', text }] })
  }

  /** Run one turn, which must complete, and return the agent requests that the model got meanwhile. */
  async send(sessionId: string, text: string, uploads: Upload[] = []): Promise<ModelRequest[]> {
    const [turns, requests] = [(await this.events(sessionId, 'turn/end')).length, this.model.requests.length]
    await this.prompt(sessionId, text, uploads)
    const { data } = await waitFor('the turn to end', async () => (await this.events(sessionId, 'turn/end'))[turns], 170_000)
    if ((data.reason as { kind: string }).kind !== 'completed') throw new Error(`the turn ended with ${JSON.stringify(data.reason)}`)
    return this.model.requests.slice(requests).filter(({ kind }) => kind === 'agent')
  }
}
