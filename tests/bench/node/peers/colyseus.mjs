// node colyseus.mjs [DATABASE]
// Colyseus with its defaults. The game uses messages: synchronised state would cost more, and
// would hold each reveal until the next patch.

import { defineRoom, defineServer, Room } from '@colyseus/core'
import { WebSocketTransport } from '@colyseus/ws-transport'
import { CHOICES, reveal, signRecord, TURNS } from './game.mjs'
import { openJournal } from './journal.mjs'

const TURN_MS = 120_000
const journal = openJournal(process.argv[2] ?? ':memory:')
let lastNumber = 0

class Match extends Room {
  maxClients = 2
  players = []

  messages = {
    move: (client, { turn, move }) => {
      const seat = this.players.indexOf(client)
      const isOpen = turn === this.game.history.length + 1 && this.sealed[seat] === null
      if (!isOpen || !CHOICES.includes(move)) return client.send('refused', { turn })
      this.seal(seat, turn, move)
    },
  }

  seal(seat, turn, move) {
    this.sealed[seat] = move
    this.say(() => this.players[seat].send('sealed', { turn }))
    if (this.sealed.includes(null)) this.onFirstSeal()
    else this.closeTurn()
  }

  say(speak) {
    speak()
  }

  tellAll(type, message) {
    this.say(() => this.broadcast(type, message))
  }

  onJoin(client) {
    if (this.players.push(client) === 2) this.start()
  }

  start() {
    this.game = { history: [], scores: [0, 0] }
    this.sealed = [null, null]
    this.tellAll('started', { game_id: this.roomId, open: this.openTurn() })
  }

  openTurn() {
    const turn = this.game.history.length + 1
    return turn > TURNS ? null : { turn, choices: CHOICES, answered: this.sealed.map(Boolean) }
  }

  onFirstSeal() {}

  closeTurn() {
    const entry = reveal(this.game, this.sealed)
    this.sealed = [null, null]
    const open = this.openTurn()
    this.tellAll('revealed', { game_id: this.roomId, entry, scores: this.game.scores, open })
    if (open) return
    const players = this.players.map((client) => client.sessionId)
    const jws = signRecord({ game_id: this.roomId, players, ...this.game })
    this.onSigned(jws)
    this.tellAll('ended', { jws })
    this.say(() => this.onEnd())
  }

  onSigned() {}

  onEnd() {
    this.disconnect()
  }
}

// It does more of what the arena does: deadlines, standings, and every move on disk before its reply.
class DurableMatch extends Match {
  number = ++lastNumber
  names = []

  onJoin(client, { name }) {
    this.names.push(name)
    super.onJoin(client)
  }

  start() {
    journal.write('start', this.number, JSON.stringify(this.names))
    super.start()
  }

  openTurn() {
    const open = super.openTurn()
    this.deadline?.clear()
    this.deadline = open && this.clock.setTimeout(() => this.moveForTheLate(open.turn), TURN_MS)
    return open && { ...open, deadline: new Date(Date.now() + TURN_MS).toISOString() }
  }

  moveForTheLate(turn) {
    for (const seat of [0, 1].filter((seat) => !this.sealed[seat])) this.seal(seat, turn, CHOICES[0])
  }

  seal(seat, turn, move) {
    journal.write('move', this.number, turn, seat, move)
    super.seal(seat, turn, move)
  }

  onSigned(jws) {
    journal.write('end', jws, this.number)
    this.names.forEach((name, seat) => journal.write('score', name, this.game.scores[seat]))
  }

  say(speak) {
    journal.afterCommit(speak)
  }
}

// The same two play again and again, with no matchmaking and no new connection.
class KeptMatch extends Match {
  onCreate() {
    this.onMessage('rematch', () => {
      if (++this.ready === 2) this.start()
    })
  }

  onEnd() {
    this.ready = 0
  }
}

// Whoever comes after the two players watches, and is told of each seal, as in the arena.
class WatchedMatch extends KeptMatch {
  maxClients = Infinity

  onJoin(client) {
    if (this.players.length < 2) super.onJoin(client)
  }

  onFirstSeal() {
    this.broadcast('updated', { game_id: this.roomId, open: this.openTurn() })
  }
}

const transport = new WebSocketTransport()
const rooms = {
  match: defineRoom(Match),
  durable: defineRoom(DurableMatch),
  kept: defineRoom(KeptMatch),
  watched: defineRoom(WatchedMatch),
}
await defineServer({ transport, rooms, greet: false }).listen(0, '127.0.0.1', 4096)
console.log(`http://127.0.0.1:${transport.server.address().port}`)
