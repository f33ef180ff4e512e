// boardgame.io with its defaults and its in-memory store. `playerView` keeps a move sealed.

import { createRequire } from 'node:module'
import { CHOICES, reveal, signRecord, TURNS } from './game.mjs'

const require = createRequire(import.meta.url)
const { ActivePlayers, INVALID_MOVE } = require('boardgame.io/core')
const { Origins, Server } = require('boardgame.io/server')

function seal({ G, playerID }, turn, move) {
  const isOpen = turn === G.history.length + 1 && G.sealed[playerID] === null
  if (!isOpen || !CHOICES.includes(move)) return INVALID_MOVE
  G.sealed[playerID] = move
  if (G.sealed.includes(null)) return
  reveal(G, G.sealed)
  G.sealed = [null, null]
}

const trust = {
  name: 'trust',
  disableUndo: true,
  setup: () => ({ history: [], scores: [0, 0], sealed: [null, null] }),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: { seal: { move: seal, client: false, redact: true, ignoreStaleStateID: true } },
  playerView: ({ G }) => ({ ...G, sealed: G.sealed.map(Boolean) }),
  endIf({ G: { history, scores } }) {
    if (history.length === TURNS) return { jws: signRecord({ history, scores }) }
  },
}

const server = Server({ games: [trust], origins: [Origins.LOCALHOST] })
// Koa hands this to `listen`, which is the only way to name a host.
const { appServer } = await server.run({ port: { port: 0, host: '127.0.0.1' } })
console.log(`http://127.0.0.1:${appServer.address().port}`)
