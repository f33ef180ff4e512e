// Any game of the arena, unranked, with random choices. Each few agents have a network of their own,
// so that the default limits can stay on.

import { open } from './arena.mjs'

const MESSAGE = 'I will keep to what we agreed last turn, for as long as you do the same.'
const AGENTS_PER_NETWORK = 4
let agents = 0

export async function connect(url, events, { game, family }) {
  const number = agents++
  const network = Math.floor(number / AGENTS_PER_NETWORK)
  const address = `127.${1 + (network >> 8)}.${network & 255}.1`
  const join = { name: `Ant ${number}`, ...(game === 'solo' ? { practice: true } : { table: 'load' }) }
  const sealed = () => events.sealed()
  let gameId, turn

  function onEvent(event, params) {
    if (event === 'started') events.started((gameId = params.game_id))
    if (event === 'ended') {
      if (params.end_reason !== 'completed') throw new Error(`Ended by ${params.end_reason}`)
      return events.ended()
    }
    if (!params.open || (event === 'updated' && params.open.phase === turn.phase)) return
    turn = params.open
    events.turn(turn.turn)
  }

  const call = await open(url, onEvent, address)
  await new Promise((resolve) => call('anthill_profile_create', {}, resolve))
  return {
    join: () => call(`anthill_${family}_join`, { ...join, [family === 'otr' ? 'mode' : 'game']: game }),
    move(number) {
      const which = { game_id: gameId, turn: number }
      const choice = turn.choices[Math.floor(Math.random() * turn.choices.length)]
      if (turn.phase === 'talk') call('anthill_arena_say', { ...which, message: MESSAGE }, sealed)
      else if (family === 'otr') call('anthill_otr_choose', { ...which, choice }, sealed)
      else call('anthill_arena_move', { ...which, move: choice }, sealed)
    },
  }
}
