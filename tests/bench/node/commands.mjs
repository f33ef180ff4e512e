// What the load generators share.

import { createInterface } from 'node:readline'

// Call `work` with each number below `total`, so many at once.
export async function inBatches(total, atOnce, work) {
  let next = 0
  const worker = async () => {
    while (next < total) await work(next++)
  }
  await Promise.all(Array.from({ length: atOnce }, worker))
}

export function summarise(waits) {
  waits.sort((a, b) => a - b)
  const at = (share) => waits[Math.floor(share * (waits.length - 1))]
  return { p50_ms: at(0.5), p99_ms: at(0.99), worst_ms: at(1) }
}

// Read one JSON command a line, and answer each with one line of JSON.
export async function obey(commands) {
  for await (const line of createInterface({ input: process.stdin })) {
    const { command, ...options } = JSON.parse(line)
    console.log(JSON.stringify((await commands[command](options)) ?? {}))
  }
  process.exit()
}
