// One tool that does nothing, on the TypeScript SDK. It is stateless as the SDK's docs teach, with
// a server and a transport for each request.

import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node'
import { McpServer } from '@modelcontextprotocol/server'

const empty = () => ({ content: [{ type: 'text', text: '{}' }], structuredContent: {} })

const listener = createServer(async (request, response) => {
  const server = new McpServer({ name: 'empty', version: '1' })
  server.registerTool('anthill_arena_move', {}, empty)
  const options = { sessionIdGenerator: undefined, enableJsonResponse: true }
  const transport = new NodeStreamableHTTPServerTransport(options)
  await server.connect(transport)
  await transport.handleRequest(request, response, await json(request))
})
listener.listen(0, '127.0.0.1', 4096, () => {
  console.log(`http://127.0.0.1:${listener.address().port}`)
})
