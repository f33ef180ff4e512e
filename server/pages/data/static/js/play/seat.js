// What a person can do at the arena, in either family of games.

import { infoOf } from "../lib/about.js";
import { isOffTheRecord } from "../parts/links.js";
import { ensureProfile, hasProfile, send } from "./profile.js";

const FAMILIES = ["arena", "otr"];
const methodOf = (game, verb) => `anthill_${infoOf(game).family}_${verb}`;

export const newTableCode = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
export const guestName = () => `Guest-${100_000 + Math.floor(900_000 * Math.random())}`;

/** The person's `name`, their `live` game, the one they are `waiting` for, and their `newest`. */
export async function whereabouts() {
  if (!hasProfile()) return {};
  try {
    const [, ...statuses] = await Promise.all([
      send("anthill_login"), // for the events, which a new socket does not get yet
      ...FAMILIES.map((family) => send(`anthill_${family}_status`)),
    ]);
    return {
      name: statuses[0].name,
      live: statuses.flatMap(({ games }) => games).find(({ open }) => open),
      newest: statuses
        .flatMap(({ games, last }) => games.concat(last ?? []))
        .toSorted((a, b) => Date.parse(b.started_at) - Date.parse(a.started_at))[0],
      waiting: statuses.flatMap(({ waiting }) => waiting)[0],
    };
  } catch (error) {
    if (error.reason === "unauthorized") return {};
    throw error;
  }
}

export const ownView = (game_id) => send("anthill_my_game", { game_id });

/** `options` are those of the join method: `name`, and `practice` or `table`, and so on. */
export async function join(game, options) {
  await ensureProfile();
  const which = isOffTheRecord({ game }) ? { mode: game } : { game };
  await send(methodOf(game, "join"), { ...which, ...options });
}

export function answer({ game, game_id, open: { turn } }, move, proposal) {
  const which = { game_id, turn, proposal };
  if (!isOffTheRecord({ game })) return send("anthill_arena_move", { ...which, move });
  return send("anthill_otr_choose", { ...which, choice: move });
}

export const say = ({ game_id, open: { turn } }, message) =>
  send("anthill_arena_say", { game_id, turn, message });

/** Stop waiting at a table or, given a view, resign its game. */
export const leave = ({ game, game_id }) => send(methodOf(game, "leave"), { game_id });
