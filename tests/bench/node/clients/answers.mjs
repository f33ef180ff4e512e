// The calls that join any unranked game, and answer its turns at random.

const MESSAGE = 'I will keep to what we agreed last turn, for as long as you do the same.'
const below = (count) => Math.floor(Math.random() * count)
let lastName = 0

// Several load generators may share a server.
export const newName = () => `Ant ${process.pid}-${++lastName}`

export function joining({ game, family }) {
  const where = game === 'solo' ? { practice: true } : { table: `load-${process.pid}` }
  return { ...where, [family === 'otr' ? 'mode' : 'game']: game }
}

// The method, without its prefix and family, and its parameters.
export function answerTo({ phase, choices, amounts }, family) {
  if (phase === 'talk') return ['say', { message: MESSAGE }]
  if (!amounts) {
    const choice = choices[below(choices.length)]
    return family === 'otr' ? ['choose', { choice }] : ['move', { move: choice }]
  }
  const numbers = amounts.map(({ name, least, most }) => [name, least + below(most - least + 1)])
  return ['move', { move: numbers.length > 1 ? Object.fromEntries(numbers) : numbers[0][1] }]
}
