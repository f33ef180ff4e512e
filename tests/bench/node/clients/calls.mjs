// Each way to make one call. `open` gives a function from a method and its parameters to a result.

import { open as openWebSocket } from './arena.mjs'
import { Poster } from './transport.mjs'

const META = 'io.modelcontextprotocol/'
const WITH_HANDSHAKE = '2025-11-25'

async function request(poster, method, params, headers) {
  const reply = await poster.post({ jsonrpc: '2.0', id: 1, method, params }, headers)
  if (reply.error) throw new Error(reply.error.message)
  return reply.result
}

export async function websocket(url) {
  const call = await openWebSocket(url, () => {})
  return (method, params) => new Promise((resolve) => call(method, params, resolve))
}

export function rpc(url, { closes }) {
  const poster = new Poster(url, '/rpc', closes)
  return (method, params, headers) => request(poster, method, params, headers)
}

// The versions of MCP that have no handshake say in each call what it would have settled.
export function mcp(url, { version = WITH_HANDSHAKE }) {
  const poster = new Poster(url, '/mcp')
  const _meta = {
    [`${META}protocolVersion`]: version,
    [`${META}clientInfo`]: { name: 'load', version: '1' },
    [`${META}clientCapabilities`]: {},
  }
  return async (name, params, headers) => {
    const call = { name, arguments: params }
    headers = { ...headers, 'MCP-Protocol-Version': version }
    if (version !== WITH_HANDSHAKE) {
      Object.assign(call, { _meta })
      Object.assign(headers, { 'Mcp-Method': 'tools/call', 'Mcp-Name': name })
    }
    const result = await request(poster, 'tools/call', call, headers)
    if (result.isError) throw new Error(result.content[0].text)
    return result.structuredContent
  }
}
