// A game's moves, facts and words name a seat as `seat_3`. A page shows its player's name.

import { isolated } from "../parts/links.js";
import { ruleLine } from "../parts/widgets.js";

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

/** A line of the rules as a person reads it: with players' names, and with no underscores. */
export function ruleWithNames(view, line) {
  const named = line.replace(/`(seat_\d+)`/g, "$1");
  const spaced = named.replace(/`.*?`/g, (word) => word.replaceAll("_", " "));
  return ruleLine(spaced).map((part) => (part instanceof Node ? part : withNames(view, part)));
}
