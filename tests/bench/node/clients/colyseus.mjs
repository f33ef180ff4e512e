// Colyseus's wire format: a seat is reserved over HTTP, and then taken with a websocket.

import { Packr } from 'msgpackr'
import { openSocket, post } from './transport.mjs'

const JOIN_ROOM = 10
const ROOM_DATA = 13
const packr = new Packr({ useRecords: false })
let lastName = 0

// Resolves once the server has seated us. Its messages may follow in the same read.
async function enter(url, path, room, onMessage, options = {}) {
  const { processId, roomId, sessionId } = await post(`${url}/matchmake/${path}`, options)
  await new Promise((resolve) => {
    room.socket = openSocket(`${url}/${processId}/${roomId}?sessionId=${sessionId}`, (data) => {
      if (data[0] === ROOM_DATA) return onMessage(...packr.unpackMultiple(data.subarray(1)))
      if (data[0] !== JOIN_ROOM) throw new Error(`Colyseus sent ${data}`)
      room.socket.send(Buffer.of(JOIN_ROOM))
      resolve()
    })
  })
}

export async function connect(url, events, { room: wanted = 'match', at_a_table: isAtATable }) {
  const name = `Ant ${++lastName}`
  // A table is the one room that can be watched.
  const kind = isAtATable ? 'watched' : wanted
  const room = {}
  const send = (type, message) =>
    room.socket.send(Buffer.concat([Buffer.of(ROOM_DATA), packr.pack(type), packr.pack(message)]))

  function onMessage(type, message) {
    if (type === 'refused') throw new Error(`Colyseus refused turn ${message.turn}`)
    if (type === 'sealed') events.sealed()
    if (type === 'started') events.started(message.game_id)
    if (type === 'ended') {
      room.socket.isLeaving = kind === 'match' || kind === 'durable'
      events.ended()
    } else if (type !== 'updated' && message.open) events.turn(message.open.turn)
  }

  return {
    join() {
      if (room.socket && !room.socket.isLeaving) send('rematch', {})
      else enter(url, `joinOrCreate/${kind}`, room, onMessage, { name })
    },
    move: (turn, move) => send('move', { turn, move }),
  }
}

// The room is kept, so a watcher enters it once.
export async function watcher(url, heard) {
  let entered
  const onMessage = (type) => type === 'started' || heard()
  return { watch: (roomId) => (entered ??= enter(url, `joinById/${roomId}`, {}, onMessage)) }
}
