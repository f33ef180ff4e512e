// Sends the same moves as waits.mjs, to a peer that does nothing with them.

import { TURNS } from '../peers/game.mjs'
import * as calls from './calls.mjs'

const headers = { Authorization: `Bearer anthill_${'0'.repeat(48)}` }

export async function connect(url, events, { way, ...options }) {
  const call = await calls[way](url, options)
  return {
    join() {
      events.started(Symbol())
      events.turn(1)
    },
    async move(turn, move) {
      await call('anthill_arena_move', { game_id: '1', turn, move, wait: 50 }, headers)
      events.sealed()
      if (turn < TURNS) events.turn(turn + 1)
      else events.ended()
    },
  }
}
