// A load generator for very many agents, which think as long as a model does: node crowd.mjs
//
// Agents share sockets, so each call carries its key, and has `wait` in place of events.

import { setTimeout as sleep } from 'node:timers/promises'
import WebSocket from 'ws'
import { inBatches, obey, summarise } from './commands.mjs'

const AT_ONCE = 1000
const REDIAL_MS = 1000
const TURNS_AHEAD = 7 // so that every match outlasts the set-up: the shortest has 8

const lastMoveAt = new Map() // by game
let lines = []
let thinkingMs = 0
let waits = []
let moves = 0
let drops = 0

// A socket that dials again when it is closed, and repeats the calls that had no reply.
class Line {
  calls = new Map()
  lastId = 0
  isWanted = true

  constructor(url) {
    this.url = `${url.replace(/^http/, 'ws')}/ws`
    this.dial()
  }

  dial() {
    if (!this.isWanted) return
    const socket = new WebSocket(this.url, { perMessageDeflate: false, skipUTF8Validation: true })
    socket.on('open', () => this.calls.forEach(({ text }) => socket.send(text)))
    socket.on('message', (data) => this.read(JSON.parse(data)))
    socket.on('error', () => {}) // 'close' follows
    socket.on('close', () => {
      drops += this.isWanted
      setTimeout(() => this.dial(), REDIAL_MS)
    })
    this.socket = socket
  }

  read({ id, result, error }) {
    if (error?.data.reason === 'unavailable') return this.socket.terminate()
    if (error) throw new Error(error.message)
    this.calls.get(id)?.resolve(result)
    this.calls.delete(id)
  }

  call(method, params) {
    const id = ++this.lastId
    const text = JSON.stringify({ jsonrpc: '2.0', id, method: `anthill_${method}`, params })
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(text)
    return new Promise((resolve) => this.calls.set(id, { text, resolve }))
  }

  hangUp() {
    this.isWanted = false
    this.socket.terminate()
  }
}

const isDue = (status) => status.next.includes('anthill_arena_move')

class Agent {
  constructor(number) {
    this.number = number
    this.key = `crowd-${number + 1}` // as crowd.py gives them out
  }

  get line() {
    return lines[this.number % lines.length]
  }

  ask(method, params) {
    return this.line.call(`arena_${method}`, { key: this.key, wait: 50, brief: true, ...params })
  }

  // The wait is from the turn's last move until this agent hears the result.
  async move({ game_id, open: { turn } }) {
    moves++
    lastMoveAt.set(game_id, performance.now())
    const move = Math.random() < 0.8 ? 'cooperate' : 'betray'
    const { status } = await this.ask('move', { game_id, turn, move })
    if (status.games[0]?.open.turn !== turn) waits.push(performance.now() - lastMoveAt.get(game_id))
    return status
  }

  async act(status) {
    if (isDue(status)) return this.move(status.games[0])
    return this.ask(status.state === 'idle' ? 'join' : 'status')
  }

  // Matches stop at different turns, as they would be found in an arena.
  async takeASeat(name) {
    this.key = (await this.line.call('profile_create', {})).key
    let status = await this.ask('join', { name })
    const hasArrived = ([game]) => game?.open.turn > parseInt(game?.game_id) % TURNS_AHEAD
    while (!hasArrived(status.games)) status = await this.act(status)
  }

  // Until its line is hung up. It is found part of the way through its first thought.
  async play(status) {
    const { line } = this
    for (let share = Math.random(); ; share = 0.5 + Math.random()) {
      if (isDue(status)) await sleep(share * thinkingMs)
      if (!line.isWanted) return
      status = await this.act(status)
    }
  }
}

await obey({
  dial({ urls, sockets }) {
    lines = Array.from({ length: sockets }, (_, index) => new Line(urls[index % urls.length]))
  },

  async seat({ names }) {
    await Promise.all(names.map((name, number) => new Agent(number).takeASeat(name)))
  },

  // Every agent asks for its status, as after a restart. Then all play on.
  async resume({ agents: length, thinking_seconds: seconds }) {
    const agents = Array.from({ length }, (_, number) => new Agent(number))
    const statuses = []
    await inBatches(agents.length, AT_ONCE, async (number) => {
      statuses[number] = await agents[number].ask('status', { wait: undefined })
    })
    thinkingMs = 1000 * seconds
    agents.forEach((agent, number) => agent.play(statuses[number]))
  },

  // What has happened since this was last asked.
  tally() {
    const tally = { moves, drops, ...summarise(waits) }
    waits = []
    moves = drops = 0
    return tally
  },

  hang_up: () => lines.forEach((line) => line.hangUp()),
})
