// The load generator: node load.mjs CLIENT URL
// It reads one JSON command a line, and answers each with one line of JSON.
//
// A client module exports `connect(url, events, options)`, which gives a player with `join()` and
// `move(turn, move)`. The player calls `events.started(gameId)`, `turn(number)`, `sealed()` and
// `ended()`, and throws on any refusal. To be watched, it also exports `watcher(url, heard)`.

import { setTimeout as sleep } from 'node:timers/promises'
import { inBatches, obey, summarise } from './commands.mjs'

const [clientName, url] = process.argv.slice(2)
const client = await import(`./clients/${clientName}.mjs`)

const CONNECTING_AT_ONCE = 100
// The last few to ask for a match may find nobody left whom they may meet.
const MOST_STRANDED = 6

const agents = []
const watchers = []
const heldMoves = []
const count = { waiting: 0, playing: 0, seats: 0, moves: 0, deliveries: 0 }
let latencies = []
let isHolding = false
let pacer
let mostStranded
let wantsMore = () => false

class Agent {
  isIdle = true
  played = 0
  sentAt = []

  join() {
    this.isIdle = false
    count.waiting++
    this.player.join()
  }

  started(gameId) {
    this.gameId = gameId
    count.waiting--
    count.playing++
  }

  turn(number) {
    const send = () => {
      this.sentAt.push(performance.now())
      this.player.move(number, Math.random() < 0.8 ? 'cooperate' : 'betray')
    }
    if (isHolding) heldMoves.push(send)
    else send()
  }

  sealed() {
    count.moves++
    latencies.push(performance.now() - this.sentAt.shift())
  }

  ended() {
    count.playing--
    count.seats++
    this.played++
    this.isIdle = true
    if (wantsMore(this)) this.join()
  }
}

async function until(isDone) {
  while (!isDone()) await sleep(2)
}

function joinIdle() {
  return inBatches(agents.length, CONNECTING_AT_ONCE, async (index) => {
    const agent = agents[index]
    if (!agent.isIdle) return
    const earlier = agent.gameId
    agent.join()
    // Those who join again can keep the count high for ever.
    await until(() => count.waiting < CONNECTING_AT_ONCE || agent.gameId !== earlier)
  })
}

// Sends held moves at an even rate, whether or not the server has answered the earlier ones.
function pace(movesPerSecond) {
  let owed = 0
  let last = performance.now()
  return setInterval(() => {
    const now = performance.now()
    owed = Math.min(owed + ((now - last) * movesPerSecond) / 1000, Math.max(heldMoves.length, 1))
    last = now
    for (; owed >= 1 && heldMoves.length; owed--) heldMoves.shift()()
  }, 1)
}

const commands = {
  async connect({ players, seats = 2, ...options }) {
    mostStranded = Math.max(MOST_STRANDED, seats - 1)
    await inBatches(players, CONNECTING_AT_ONCE, async (index) => {
      const agent = (agents[index] = new Agent())
      agent.player = await client.connect(url, agent, options)
    })
  },

  // Agents play match after match from now until `finish`.
  async begin({ moves_per_second: rate }) {
    wantsMore = () => true
    Object.assign(count, { seats: 0, moves: 0 })
    latencies = []
    isHolding = Boolean(rate)
    await joinIdle()
    pacer = rate && pace(rate) // only now, since seating everyone at once takes the whole server
    await until(() => count.moves) // only moves are timed, so a stall before them would be missed
  },

  // Play out the running matches, and more until each agent has had `least`.
  async finish({ least = 0 }) {
    wantsMore = (agent) => agent.played < least
    const stranded = Math.min(mostStranded, agents.length - 1)
    await until(() => !count.playing && count.waiting <= stranded)
    clearInterval(pacer)
    return { moves: count.moves, seats: count.seats, matches: count.seats / 2, ...summarise(latencies) }
  },

  // Seat every agent in a match, play so many turns, and then move only when told to.
  async seat({ turns = 0 }) {
    isHolding = true
    await joinIdle()
    for (let turn = 0; ; turn++) {
      await until(() => heldMoves.length === agents.length)
      if (turn === turns) return { game_id: agents[0].gameId }
      for (const send of heldMoves.splice(0)) send()
    }
  },

  async step() {
    const moves = count.moves
    heldMoves.shift()()
    await until(() => count.moves > moves && (heldMoves.length || !count.playing))
    return { is_over: !count.playing }
  },

  async watch({ watchers: total, game_id: gameId }) {
    await inBatches(total, CONNECTING_AT_ONCE, async (index) => {
      watchers[index] ??= await client.watcher(url, () => count.deliveries++)
      await watchers[index].watch(gameId)
    })
    count.deliveries = 0
  },

  // Wait until each watcher has had so many events of the game.
  async hear({ events }) {
    await until(() => count.deliveries >= events * watchers.length)
    return { deliveries: count.deliveries }
  },
}

await obey(commands)
