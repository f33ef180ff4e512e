// Every client speaks its server's wire format straight over these, so all cost about the same.

import { Agent, request } from 'node:http'
import { json } from 'node:stream/consumers'
import WebSocket from 'ws'

// The same limit as the load generator's joins, so that no connection is thrown away.
const agent = new Agent({ keepAlive: true, maxSockets: 100 })

export function openSocket(url, onMessage, localAddress) {
  const options = { perMessageDeflate: false, skipUTF8Validation: true, localAddress }
  const socket = new WebSocket(url.replace(/^http/, 'ws'), options)
  socket.on('message', onMessage)
  socket.on('close', (code) => {
    if (!socket.isLeaving) throw new Error(`The server closed ${url} with code ${code}`)
  })
  return socket
}

function send(url, body) {
  const options = { method: 'POST', agent, headers: { 'content-type': 'application/json' } }
  return new Promise((resolve, reject) => {
    const sent = request(url, options, resolve)
    // A server may close a kept connection just as we use it.
    sent.on('error', (error) => (sent.reusedSocket ? resolve(send(url, body)) : reject(error)))
    sent.end(JSON.stringify(body))
  })
}

export async function post(url, body) {
  const response = await send(url, body)
  const reply = await json(response)
  if (response.statusCode !== 200) throw new Error(`${url}: ${JSON.stringify(reply)}`)
  return reply
}
