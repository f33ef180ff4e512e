// Every client speaks its server's wire format straight over these, so all cost about the same.

import { Agent, request } from 'node:http'
import { createConnection } from 'node:net'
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

// One agent's POSTs, on a connection of its own. Node's own client costs more than the servers do,
// and would leave them idle.
export class Poster {
  // With `closes`, each call has a new connection, as with curl.
  constructor(url, path, closes) {
    const { host, hostname, port } = new URL(url)
    Object.assign(this, { hostname, port, closes })
    this.start =
      `POST ${path} HTTP/1.1\r\nHost: ${host}\r\nUser-Agent: load\r\n` +
      'Accept: application/json, text/event-stream\r\nContent-Type: application/json\r\n'
  }

  post(message, headers = {}) {
    const body = JSON.stringify(message)
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`)
    const text = `${this.start}${lines.join('')}Content-Length: ${body.length}\r\n\r\n${body}`
    return new Promise((resolve) => this.send({ text, resolve }))
  }

  send(call) {
    this.call = { ...call, isReused: Boolean(this.socket), received: '' }
    this.socket ??= this.dial()
    this.socket.write(call.text)
  }

  dial() {
    const socket = createConnection({ host: this.hostname, port: this.port, noDelay: true })
    socket.on('data', (data) => this.read(data.latin1Slice()))
    socket.on('error', () => {}) // 'close' follows
    socket.on('close', () => {
      if (this.socket !== socket) return
      this.socket = undefined
      // A server may close a kept connection just as we use it.
      if (this.call?.isReused) this.send(this.call)
      else if (this.call) throw new Error('The server closed a new connection')
    })
    return socket
  }

  read(data) {
    const received = (this.call.received += data)
    const end = received.indexOf('\r\n\r\n')
    if (end < 0) return
    const [head, body] = [received.slice(0, end), received.slice(end + 4)]
    const length = /content-length: (\d+)/i.exec(head)?.[1]
    if (!head.startsWith('HTTP/1.1 200') || !length) throw new Error(received)
    if (body.length < length) return
    const { resolve } = this.call
    this.call = undefined
    if (this.closes || /connection: close/i.test(head)) {
      this.socket.destroy()
      this.socket = undefined
    }
    resolve(JSON.parse(body))
  }
}
