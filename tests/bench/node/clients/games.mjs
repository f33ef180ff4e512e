// Any game of the arena by its events, unranked. Each few agents have a network of their own, so that
// the default limits can stay on.

import { answerTo, joining, newName } from './answers.mjs'
import { open } from './arena.mjs'

const AGENTS_PER_NETWORK = 4
let agents = 0

export async function connect(url, events, { game, family }) {
  const network = Math.floor(agents++ / AGENTS_PER_NETWORK)
  const address = `127.${1 + (network >> 8)}.${network & 255}.1`
  const join = { name: newName(), ...joining({ game, family }) }
  const sealed = () => events.sealed()
  let gameId, seat, turn

  function onEvent(event, params) {
    if (event === 'started') {
      seat = params.seat
      events.started((gameId = params.game_id))
    }
    if (event === 'ended') {
      if (params.end_reason !== 'completed') throw new Error(`Ended by ${params.end_reason}`)
      return events.ended()
    }
    if (!params.open || (event === 'updated' && params.open.phase === turn.phase)) return
    turn = params.open
    if (!turn.answered[seat]) events.turn(turn.turn)
  }

  const call = await open(url, onEvent, address)
  await new Promise((resolve) => call('anthill_profile_create', {}, resolve))
  return {
    join: () => call(`anthill_${family}_join`, join),
    move(number) {
      const [method, answer] = answerTo(turn, family)
      call(`anthill_${family}_${method}`, { game_id: gameId, turn: number, ...answer }, sealed)
    },
  }
}
