// A stand-in for the two Ollama endpoints that we use, from its API documentation. No vision model runs in the tests.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

export async function startOllamaStandIn({ capabilities = ['completion', 'vision'], content = 'A note on a white card.', hang = false } = {}) {
  const chats = []
  const server = createServer(async (request, response) => {
    const body = await json(request)
    if (request.url === '/api/chat') chats.push(body)
    if (request.url === '/api/chat' && hang) return
    const answer = request.url === '/api/show' ? { capabilities } : { model: body.model, message: { role: 'assistant', content }, done: true }
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return { host: `http://127.0.0.1:${server.address().port}`, chats }
}
