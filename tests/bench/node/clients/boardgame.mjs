// boardgame.io's wire format: its lobby over HTTP, then Socket.IO events.
// It has no matchmaker, so we pair the players here. Each keeps its socket from match to match.

import { openSocket, post } from './transport.mjs'

const NAMESPACE = '/trust,'
const [OPEN, PING, PONG, CONNECT, EVENT] = ['0', '2', '3', '40', '42']
let unpaired

async function open(url, onEvent) {
  const { promise, resolve } = Promise.withResolvers()
  const socket = openSocket(`${url}/socket.io/?EIO=4&transport=websocket`, (data) => {
    const text = data.toString()
    if (text.startsWith(EVENT)) onEvent(...JSON.parse(text.slice(text.indexOf('['))))
    else if (text === PING) socket.send(PONG)
    else if (text.startsWith(OPEN)) socket.send(CONNECT + NAMESPACE)
    else if (text.startsWith(CONNECT)) resolve()
    else throw new Error(`boardgame.io sent ${text}`)
  })
  await promise
  return (...event) => socket.send(EVENT + NAMESPACE + JSON.stringify(event))
}

export async function connect(url, events) {
  const lobby = `${url}/games/trust`
  let matchID, playerID, credentials, stateID, openTurn, isSent

  // An update holds the whole state, and acknowledges our move when the move is in it.
  function onState({ G, ctx, _stateID }) {
    stateID = _stateID
    const turn = G.history.length + 1
    if (isSent && (turn > openTurn || G.sealed[playerID])) {
      isSent = false
      events.sealed()
    }
    if (turn <= openTurn) return
    openTurn = turn
    if (ctx.gameover) events.ended()
    else events.turn(turn)
  }

  const emit = await open(url, (name, match, payload) => {
    if (name === 'update' && openTurn) onState(payload)
    if (name === 'sync') {
      events.started(match)
      onState(payload.state)
    }
  })

  async function join() {
    const created = unpaired ?? post(`${lobby}/create`, { numPlayers: 2 })
    playerID = unpaired ? '1' : '0'
    unpaired = unpaired ? undefined : created
    matchID = (await created).matchID
    const joined = await post(`${lobby}/${matchID}/join`, { playerID, playerName: 'Ant' })
    credentials = joined.playerCredentials
    openTurn = 0
    emit('sync', matchID, playerID, credentials, 2)
  }

  function move(...args) {
    isSent = true
    const payload = { type: 'seal', args, playerID, credentials }
    emit('update', { type: 'MAKE_MOVE', payload }, stateID, matchID, playerID)
  }

  return { join, move }
}
