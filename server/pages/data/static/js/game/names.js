// A game's moves, facts and words name a seat as `seat_3`. A page shows its player's name.

import { isolated } from "../parts/links.js";

const TOKEN = /\b(seat_\d+)\b/;

/** The seat that `word` names, if it names one. */
export function seatNamed({ players }, word) {
  const seat = players.findIndex((_, seat) => word === `seat_${seat}`);
  return seat < 0 ? undefined : seat;
}

/** The player's name, or "You" for the reader. */
export const nameOf = (view, seat) =>
  seat === view.seat ? "You" : isolated(view.players[seat].name);

/** `text`, with what `spell` gives for each seat that it names. */
export function withNames(view, text, spell = (name) => isolated(name)) {
  return text.split(TOKEN).map((part) => {
    const player = view.players[seatNamed(view, part)];
    return player ? spell(player.name, part) : part;
  });
}
