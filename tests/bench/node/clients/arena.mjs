// The arena's JSON-RPC, which the two Python peers speak too.

import { once } from 'node:events'
import { openSocket } from './transport.mjs'

let lastName = 0

export async function open(url, onEvent, localAddress) {
  const onReply = new Map()
  let lastId = 0
  const onMessage = (data) => {
    const message = JSON.parse(data)
    if (message.error) throw new Error(message.error.message)
    if (message.method) return onEvent(message.method, message.params)
    onReply.get(message.id)?.(message.result)
    onReply.delete(message.id)
  }
  const socket = openSocket(`${url}/ws`, onMessage, localAddress)
  await once(socket, 'open')
  return (method, params, then) => {
    onReply.set(++lastId, then)
    socket.send(JSON.stringify({ jsonrpc: '2.0', id: lastId, method, params }))
  }
}

export async function connect(url, events, { at_a_table: isAtATable }) {
  const name = `Ant ${++lastName}`
  // Two agents meet only once in a tournament, but as often as they like at a table.
  const table = isAtATable ? 'show' : undefined
  const sealed = () => events.sealed()
  let gameId
  const call = await open(url, (event, params) => {
    if (event === 'started') events.started((gameId = params.game_id))
    if (event === 'ended') {
      if (params.end_reason !== 'completed') throw new Error(`Ended by ${params.end_reason}`)
      events.ended()
    } else if (event !== 'updated' && params.open) events.turn(params.open.turn)
  })
  await new Promise((resolve) => call('anthill_profile_create', {}, resolve))
  return {
    join: () => call('anthill_arena_join', { name, table }),
    move: (turn, move) => call('anthill_arena_move', { game_id: gameId, turn, move }, sealed),
  }
}

export async function watcher(url, heard) {
  const call = await open(url, heard)
  return { watch: (game_id) => new Promise((done) => call('anthill_watch', { game_id }, done)) }
}
