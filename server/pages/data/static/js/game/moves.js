// What a seat did in a revealed turn, as far as the reader may know.

import { h } from "../lib/dom.js";
import { label, listed, number, short, sum } from "../lib/words.js";
import { icon, seatMark } from "../parts/icons.js";
import { seatNamed } from "./names.js";
import { isWord } from "./rules.js";

// The moves that have a picture, in whatever game, and their tones. Others show their initials.
const PICTURED = new Map([
  ["cooperate", "good"],
  ["betray", "bad"],
  ["rock", "plain"],
  ["paper", "plain"],
  ["scissors", "plain"],
]);
const LONGEST_INITIALS = 3;
const HUES = 4;
const MOST_COLUMNS = 12;

/** The shortest start of `move` that no other choice has, or failing that its place among them. */
function initials(move, choices) {
  if (move.length < LONGEST_INITIALS) return label(move);
  for (let length = 1; length <= LONGEST_INITIALS; length++) {
    const start = move.slice(0, length);
    if (!choices.some((other) => other !== move && other.startsWith(start))) return label(start);
  }
  return `${label(move)[0]}${choices.indexOf(move) + 1 || ""}`;
}

const lettering = (text) => h("span.initials", { "aria-hidden": "true" }, text);

/** A word of a game, or the player's name if the word is a seat. */
export const titled = (view, word) => view.players[seatNamed(view, word)]?.name ?? label(word);

/** The number that a move is, or the total of its amounts. A word has none. */
export function amountOf(move) {
  if (move === null || move === undefined || isWord(move)) return undefined;
  return typeof move === "number" ? move : sum(Object.values(move));
}

/** A move as it stands in a sentence. Of several amounts, those of 0 are left out. */
export function spoken(view, move) {
  if (typeof move === "number") return number(move);
  if (isWord(move)) return view.players[seatNamed(view, move)]?.name ?? label(move).toLowerCase();
  const given = Object.entries(move).filter(([, amount]) => amount);
  const parts = given.map(([name, amount]) => `${number(amount)} for ${spoken(view, name)}`);
  return listed(parts).flat().join("") || "0 for each";
}

/** The `symbol`, `words` and `tone` of one of a game's moves. */
export function lookOf(view, move) {
  if (!isWord(move)) {
    const words = typeof move === "number" ? `Amount ${number(move)}` : spoken(view, move);
    return { symbol: lettering(short(amountOf(move))), words, tone: "hue-0" };
  }
  const [words, seat] = [titled(view, move), seatNamed(view, move)];
  if (seat !== undefined) return { symbol: seatMark(seat), words, tone: "named" };
  if (PICTURED.has(move)) return { symbol: icon(move), words, tone: PICTURED.get(move) };
  const { choices } = view.info;
  const place = Math.max(0, choices.indexOf(move));
  return { symbol: lettering(initials(move, choices)), words, tone: `hue-${(place + 1) % HUES}` };
}

const marked = (name, words, tone) => ({ mark: name, symbol: icon(name), words, tone });

/** In a secret turn, the reader knows that only of its own seat. */
export const sitsOut = ({ asked }, seat) => Boolean(asked) && !asked.includes(seat);

/** Whether the rules had put the seat out of the game before that turn. */
export const wasOut = (entry, seat) => Boolean(entry?.out?.includes(seat));

/** The fact by which a game says at once that a turn put a seat out. */
export const PUT_OUT = "put_out";

/** Whether that very turn put the seat out of the game. */
export function isPutOut(view, entry, seat) {
  if (!entry || wasOut(entry, seat)) return false;
  if (entry.seat_facts?.[PUT_OUT]?.[seat] === true) return true;
  const next = view.history[entry.turn];
  if (next) return wasOut(next, seat);
  // A player who is out is shown no open turn.
  return seat === view.seat && !view.open && !view.ended_at && !view.players[seat].forfeited;
}

function dilemmaMove(entry, seat) {
  const move = entry.moves?.[seat];
  if (!entry.answered[seat]) return marked("missed", "No answer", "plain");
  if (!move) return marked("covered", "Covered", "covered");
  const isLettered = move.length === 1;
  if (entry.broke_rule[seat])
    return marked("broke", isLettered ? "Broke the rule" : label(move), "bad");
  return marked("kept", isLettered ? "Kept the rule" : label(move), "good");
}

function absence(view, entry, seat) {
  if (wasOut(entry, seat)) return marked("out", "Out", "blank");
  if (entry.hidden?.includes(seat)) return marked("covered", "Hidden", "covered");
  if (entry.turn >= (view.players[seat].resigned_in ?? Infinity))
    return marked("missed", "Resigned", "plain");
  if (entry.conceded) return marked("missed", "Not played", "plain");
  if (sitsOut(entry, seat)) return marked("idle", "Sat out", "blank");
  return marked("missed", "No answer", "plain");
}

/** If noise is known to have flipped the seat's move: "from cooperate", or just "by noise". */
export function flipOf(view, entry, seat) {
  const [move, chosen] = [entry.moves?.[seat], entry.chosen?.[seat]];
  if (move === null || move === undefined) return false;
  if (spoken(view, chosen ?? move) !== spoken(view, move)) return `from ${spoken(view, chosen)}`;
  return Boolean(entry.flipped) && seat === view.seat && "by noise";
}

/** As `lookOf`, and where they apply, `points` and the words for a `flip`. */
export function moveOf(view, entry, seat) {
  const [move, points] = [entry.moves?.[seat], entry.points?.[seat] ?? undefined];
  if (entry.situation) return { ...dilemmaMove(entry, seat), points };
  if (move === null) return { ...absence(view, entry, seat), points };
  const look = lookOf(view, move);
  const isBest = entry.points.every((other, at) => at === seat || other < points);
  if (isBest && look.tone === "plain") look.tone = "won";
  return { ...look, points, flip: flipOf(view, entry, seat) };
}

/** As `moveOf`, for a seat's card, where "Sat out" would hide that the turn put it out. */
export function fateOf(view, entry, seat) {
  const move = moveOf(view, entry, seat);
  if (!isPutOut(view, entry, seat)) return move;
  if (move.mark === "idle") return { ...move, ...marked("out", "Put out", "blank") };
  return { ...move, isThenOut: true };
}

/** How a seat's points in a dilemma came about. They add up to its `points`. */
export function reckoning({ info }, entry, seat) {
  const choice = entry.situation?.choices.find(({ id }) => id === entry.moves?.[seat]);
  if (!choice) return null;
  const isCaught = entry.broke_rule[seat] && (entry.on_record || entry.audited);
  const penalty = isCaught ? -info.settings.penalty : 0;
  return { base: choice.points, penalty, others: entry.points[seat] - choice.points - penalty };
}

export const scoreAfter = (history, seat) => sum(history.map((entry) => entry.points?.[seat] ?? 0));

/** The turns that get a column: all that the game could have, or in a long game those near `step`. */
export function columnsAround({ info, history, open }, step) {
  const known = open?.turn ?? history.length;
  const length = Math.min(Math.max(info.longest, known), MOST_COLUMNS);
  const last = Math.max(length, Math.min(step + 2, known));
  return Array.from({ length }, (_, index) => last - length + 1 + index);
}
