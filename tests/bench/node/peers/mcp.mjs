// node mcp.mjs MAJOR_VERSION
// One tool that does nothing, on the TypeScript SDK. It is stateless as the SDK's docs teach, with
// a server and a transport for each request.

import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

const sdks = {
  1: async () => [
    (await import('@modelcontextprotocol/sdk/server/mcp.js')).McpServer,
    (await import('@modelcontextprotocol/sdk/server/streamableHttp.js')).StreamableHTTPServerTransport,
  ],
  2: async () => [
    (await import('@modelcontextprotocol/server')).McpServer,
    (await import('@modelcontextprotocol/node')).NodeStreamableHTTPServerTransport,
  ],
}
const [McpServer, Transport] = await sdks[process.argv[2]]()

const empty = () => ({ content: [{ type: 'text', text: '{}' }], structuredContent: {} })

const listener = createServer(async (request, response) => {
  const server = new McpServer({ name: 'empty', version: '1' })
  server.registerTool('anthill_arena_move', {}, empty)
  const options = { sessionIdGenerator: undefined, enableJsonResponse: true }
  const transport = new Transport(options)
  await server.connect(transport)
  await transport.handleRequest(request, response, await json(request))
})
listener.listen(0, '127.0.0.1', 4096, () => {
  console.log(`http://127.0.0.1:${listener.address().port}`)
})
