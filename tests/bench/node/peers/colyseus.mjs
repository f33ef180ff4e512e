// Colyseus with its defaults. The game uses messages: synchronised state would cost more, and
// would hold each reveal until the next patch.

import { defineRoom, defineServer, Room } from '@colyseus/core'
import { WebSocketTransport } from '@colyseus/ws-transport'
import { CHOICES, reveal, signRecord, TURNS } from './game.mjs'

class Match extends Room {
  maxClients = 2
  players = []

  messages = {
    move: (client, { turn, move }) => {
      const seat = this.players.indexOf(client)
      const isOpen = turn === this.game.history.length + 1 && this.sealed[seat] === null
      if (!isOpen || !CHOICES.includes(move)) return client.send('refused', { turn })
      this.sealed[seat] = move
      client.send('sealed', { turn })
      if (this.sealed.includes(null)) this.onFirstSeal()
      else this.closeTurn()
    },
  }

  onJoin(client) {
    if (this.players.push(client) === 2) this.start()
  }

  start() {
    this.game = { history: [], scores: [0, 0] }
    this.sealed = [null, null]
    this.broadcast('started', { game_id: this.roomId, open: this.openTurn() })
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
    this.broadcast('revealed', { game_id: this.roomId, entry, scores: this.game.scores, open })
    if (open) return
    const players = this.players.map((client) => client.sessionId)
    this.broadcast('ended', { jws: signRecord({ game_id: this.roomId, players, ...this.game }) })
    this.onEnd()
  }

  onEnd() {
    this.disconnect()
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
  kept: defineRoom(KeptMatch),
  watched: defineRoom(WatchedMatch),
}
await defineServer({ transport, rooms, greet: false }).listen(0, '127.0.0.1', 4096)
console.log(`http://127.0.0.1:${transport.server.address().port}`)
