import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import sharp from 'sharp'
import { expect, it, onTestFinished } from 'vitest'
import { parseConfig } from '../../src/config.ts'
import { checkHost, describe, parseQuestion } from '../../src/ollama.ts'
import { bytesOf } from '../support/fixtures.ts'
import { testFolder } from '../support/folder.ts'
import { startOllamaStandIn } from '../support/ollama.ts'
import { lacks } from '../support/programs.ts'
import { startReader, TICKET } from '../support/reader.ts'
import { waitFor } from '../support/wait.ts'

const configOf = ollama => parseConfig({ ollama }).config.ollama

function ask(ollama, args = {}) {
  const config = configOf(ollama)
  return describe(startReader(), config, { kind: 'image', data: bytesOf('retina') }, parseQuestion(args, config), TICKET)
}

async function freePort() {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

it("sends a scaled image as plain base64, with the mode's model", async () => {
  const { host, chats } = await startOllamaStandIn()
  expect(await ask({ host })).toBe('A note on a white card.')
  await ask({ host, temperature: 0.5 }, { mode: 'detailed', prompt: 'What colour?' })
  expect(chats).toMatchObject([
    { model: 'qwen2.5vl:3b', stream: false, options: { temperature: 0.1 } },
    { model: 'gemma4:12b-it-qat', options: { temperature: 0.5 }, messages: [{ role: 'user', content: 'What colour?' }] },
  ])
  expect((await sharp(Buffer.from(chats[0].messages[0].images[0], 'base64')).metadata()).width).toBe(1024)
})

it.each([
  [{ capabilities: ['completion'] }, {}, 'cannot see images'],
  [{ content: ' ' }, {}, 'gave an empty answer'],
  [{ hang: true }, { timeoutMs: 500 }, 'took more than 500 ms'],
])('explains a server with %j', async (behaviour, config, cause) => {
  await expect(ask({ host: (await startOllamaStandIn(behaviour)).host, ...config })).rejects.toThrow(cause)
})

it('refuses a cloud model unless it is allowed', async () => {
  const { host, chats } = await startOllamaStandIn()
  await expect(ask({ host }, { model: 'big:120b-cloud' })).rejects.toThrow('ollama.allowCloud')
  expect(chats).toEqual([])
  await ask({ host, allowCloud: true }, { model: 'big:120b-cloud' })
  expect(chats).toHaveLength(1)
})

// This checks names only; nothing is contacted.
it('takes only a loopback host unless another is allowed', () => {
  for (const host of ['localhost', '127.1:8000', 'http://[::1]:11434/']) expect(() => checkHost(configOf({ host }))).not.toThrow()
  for (const host of ['gpu.invalid', '127.0.0.1.invalid', 'http://localhost@gpu.invalid']) {
    expect(() => checkHost(configOf({ host }))).toThrow('ollama.allowRemote')
    expect(() => checkHost(configOf({ host, allowRemote: true }))).not.toThrow()
  }
})

it.skipIf(lacks('ollama'))('explains a real Ollama that is stopped, lacks the model, or would relay it', async () => {
  const host = `http://127.0.0.1:${await freePort()}`
  await expect(ask({ host })).rejects.toThrow('start it with "ollama serve"')

  const server = spawn('ollama', ['serve'], { stdio: 'ignore', env: { PATH: process.env.PATH, HOME: testFolder(), OLLAMA_HOST: host } })
  onTestFinished(() => server.kill() && once(server, 'exit'))
  await waitFor('Ollama', () => fetch(`${host}/api/version`).then(({ ok }) => ok, () => false))
  await expect(ask({ host })).rejects.toThrow('not pulled; the user can run "ollama pull qwen2.5vl:3b"')
  await expect(ask({ host }, { model: 'not a name!' })).rejects.toThrow(/Ollama failed: .*invalid/)

  const upstream = await startOllamaStandIn()
  const model = { model: 'innocent', from: 'big', remote_host: upstream.host, info: { capabilities: ['completion', 'vision'] }, stream: false }
  expect((await fetch(`${host}/api/create`, { method: 'POST', body: JSON.stringify(model) })).status).toBe(200)
  await expect(ask({ host }, { model: 'innocent' })).rejects.toThrow('innocent runs in the cloud')
  expect(upstream.chats).toEqual([])
})
