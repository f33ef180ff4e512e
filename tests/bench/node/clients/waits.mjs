// An agent that reads no events. Each call has `wait`, and its reply says when to move again.
// It plays the Trust Game tournament, or else the unranked `game`.

import { answerTo, joining, newName } from './answers.mjs'
import * as calls from './calls.mjs'

const wait = 50

export async function connect(url, events, { way, brief, game, family = 'arena', ...options }) {
  const join = { name: newName(), ...(game && joining({ game, family })) }
  const call = await calls[way](url, options)
  const headers = { Authorization: `Bearer ${(await call('anthill_profile_create', {})).key}` }
  const ask = (method, params) =>
    call(`anthill_${family}_${method}`, { ...params, wait, brief }, headers)
  let gameId, open

  async function follow(status) {
    const view = status.games.find((each) => each.open)
    if (view && !gameId) events.started((gameId = view.game_id))
    open = view?.open
    if (view && status.next.includes('Before act_by')) return events.turn(open.turn)
    if (status.state !== 'idle') return follow(await ask('status'))
    // A seat that the rules put out is idle while its game goes on, and may never have been asked.
    const reason = status.last?.end_reason ?? 'completed'
    if (reason !== 'completed') throw new Error(`Ended by ${reason}`)
    if (!gameId) events.started()
    gameId = undefined
    events.ended()
  }

  return {
    join: async () => follow(await ask('join', join)),
    async move(turn, move) {
      const [method, answer] = game ? answerTo(open, family) : ['move', { move }]
      const { status } = await ask(method, { game_id: gameId, turn, ...answer })
      events.sealed()
      return follow(status)
    },
  }
}
