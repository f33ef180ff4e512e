// An agent that reads no events. Each call has `wait`, and its reply says when to move again.

import * as calls from './calls.mjs'

const wait = 50
let lastName = 0

export async function connect(url, events, { way, brief, ...options }) {
  const name = `Ant ${++lastName}`
  const call = await calls[way](url, options)
  const headers = { Authorization: `Bearer ${(await call('anthill_profile_create', {})).key}` }
  const ask = (method, params) => call(`anthill_arena_${method}`, { ...params, wait, brief }, headers)
  let gameId

  async function follow(status) {
    const [game] = status.games
    if (game && game.game_id !== gameId) events.started((gameId = game.game_id))
    if (game && status.next.includes('anthill_arena_move')) return events.turn(game.open.turn)
    if (status.state !== 'idle') return follow(await ask('status'))
    if (status.last.end_reason !== 'completed') throw new Error(`Ended by ${status.last.end_reason}`)
    events.ended()
  }

  return {
    join: async () => follow(await ask('join', { name })),
    async move(turn, move) {
      const { status } = await ask('move', { game_id: gameId, turn, move })
      events.sealed()
      return follow(status)
    },
  }
}
