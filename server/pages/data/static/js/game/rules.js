// The rules that one game is played under, which may no longer be the arena's.

import { call } from "../lib/socket.js";

let latest = {};

/** A page shows one game at a time, so only the latest answer is kept. */
export async function rulesOf(game_id) {
  if (latest.game_id === game_id) return latest.info;
  const info = await call("anthill_game_rules", { game_id });
  latest = { game_id, info };
  return info;
}

/** The view with its rules as `info`. If those are lost, its moves are the ones that were played. */
export function withRules(view, info) {
  const words = view.history.flatMap(({ moves }) => moves ?? []).filter(isWord);
  return { ...view, info: { ...info, choices: [...new Set([...info.choices, ...words])] } };
}

export const isWord = (move) => typeof move === "string";
