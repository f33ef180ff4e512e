// What both Node peers play: ten sealed turns, and a signed record.

import { generateKeyPairSync, sign } from 'node:crypto'

export const TURNS = 10
export const CHOICES = ['cooperate', 'betray']
const PAYOFF = { cooperate: { cooperate: 3, betray: 0 }, betray: { cooperate: 5, betray: 1 } }

const { privateKey } = generateKeyPairSync('ed25519')
const base64 = (value) => Buffer.from(JSON.stringify(value)).toString('base64url')
const HEADER = base64({ alg: 'EdDSA' })

// Adds the turn to the history and the scores, and returns its entry.
export function reveal({ history, scores }, [first, second]) {
  const points = [PAYOFF[first][second], PAYOFF[second][first]]
  const entry = { turn: history.length + 1, moves: [first, second], points }
  history.push(entry)
  scores[0] += points[0]
  scores[1] += points[1]
  return entry
}

export function signRecord(record) {
  const signed = `${HEADER}.${base64(record)}`
  return `${signed}.${sign(null, Buffer.from(signed), privateKey).toString('base64url')}`
}
