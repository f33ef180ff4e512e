// What a game's rules disclose besides moves and points: roles, and facts by name.

import { turnTitle } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { joined, label, number } from "../lib/words.js";
import { icon } from "../parts/icons.js";
import { isolated } from "../parts/links.js";
import { badge } from "../parts/widgets.js";
import { PUT_OUT } from "./moves.js";
import { seatNamed, withNames } from "./names.js";

/** Any JSON value. */
function inWords(view, value) {
  if (typeof value === "string") return withNames(view, value);
  if (typeof value === "number") return number(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  const parts = Array.isArray(value)
    ? value.map((each) => inWords(view, each))
    : Object.entries(value ?? {}).map((pair) => pair.flatMap((each) => [" ", inWords(view, each)]));
  return parts.length ? joined(parts, ", ") : "none";
}

function fact(view, [name, value], whose) {
  const title = whose ? [whose, " ", label(name).toLowerCase()] : label(name);
  return h("span.fact", title, ": ", h("b", inWords(view, value)));
}

/** The facts of a turn that are about no one seat. */
export const turnFacts = (view, turn) =>
  Object.entries(turn?.facts ?? {}).map((pair) => fact(view, pair));

/** The facts of a turn about one seat, each after the words for `whose` it is, if given. */
export const seatFacts = (view, turn, seat, whose) =>
  Object.entries(turn?.seat_facts ?? {})
    .filter(([, values]) => values[seat] !== null)
    .filter(([name, values]) => !(name === PUT_OUT && values[seat] === true))
    .map(([name, values]) => fact(view, [name, values[seat]], whose));

/** Beside a move that names another seat, a fact must say whose it is. */
export function factsBesideMove(view, entry, seat) {
  const namesSeats = view.info.choices.some((move) => seatNamed(view, move) !== undefined);
  const whose = seat === view.seat ? "Your" : [isolated(view.players[seat].name), "'s"];
  return seatFacts(view, entry, seat, namesSeats && whose);
}

export function roleBadge(turn, seat) {
  if (!turn?.roles) return null;
  const role = turn.roles[seat];
  return role ? badge("accent", label(role)) : badge("covered", icon("covered"), "Role hidden");
}

/** The latest that `seat` was told of each other seat in the first `step` turns. */
export function learnt(view, step, seat) {
  const told = view.history.slice(0, step);
  const lines = view.players.map(({ name }, other) => {
    const entry = other !== seat && told.findLast((each) => seatFacts(view, each, other).length);
    if (!entry) return null;
    const when = h("small", turnTitle(view, entry.turn));
    return h("li.facts", isolated(name), seatFacts(view, entry, other), when);
  });
  return lines.some(Boolean) && h("ul.learnt", { "aria-label": "Known of the others" }, lines);
}
