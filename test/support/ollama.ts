// A stand-in for the two Ollama endpoints that we use, from its API documentation. No vision model runs in the tests.
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

export async function startOllamaStandIn(
  { capabilities = ['completion', 'vision'], content = 'A note on a white card.', hang = false } = {},
  atEnd: (stop: () => void) => void = onTestFinished,
) {
  const chats: unknown[] = []
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as { model: string }
    if (request.url === '/api/chat') chats.push(body)
    if (request.url === '/api/chat' && hang) return
    const answer = request.url === '/api/show' ? { capabilities } : { model: body.model, message: { role: 'assistant', content }, done: true }
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  atEnd(() => server.close().closeAllConnections())
  return { host: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, chats }
}
