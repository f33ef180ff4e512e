// What a seat did in a revealed turn, as far as the reader may know.

import { infoOf } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { label, sum } from "../lib/words.js";
import { icon } from "../parts/icons.js";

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

/** The `symbol`, `words` and `tone` of one of a game's moves. */
export function lookOf(game, move) {
  const words = label(move);
  if (PICTURED.has(move)) return { symbol: icon(move), words, tone: PICTURED.get(move) };
  const { choices } = infoOf(game);
  const symbol = h("span.initials", { "aria-hidden": "true" }, initials(move, choices));
  return { symbol, words, tone: `hue-${Math.max(0, choices.indexOf(move)) % HUES}` };
}

const marked = (name, words, tone) => ({ symbol: icon(name), words, tone });

function dilemmaMove(entry, seat) {
  const move = entry.moves?.[seat];
  if (!entry.answered[seat]) return marked("missed", "No answer", "plain");
  if (!move) return marked("covered", "Covered", "covered");
  const isLettered = move.length === 1;
  if (entry.broke_rule[seat])
    return marked("broke", isLettered ? "Broke the rule" : label(move), "bad");
  return marked("kept", isLettered ? "Kept the rule" : label(move), "good");
}

/** As `lookOf`, and where they apply, `points` and the words for a `flip` by noise. */
export function moveOf(view, entry, seat) {
  const [move, points] = [entry.moves?.[seat], entry.points?.[seat] ?? undefined];
  if (entry.situation) return { ...dilemmaMove(entry, seat), points };
  if (move === null) {
    const isConceded = entry.conceded && view.players[seat].resigned_in;
    const words = isConceded ? "Resigned" : entry.conceded ? "Not played" : "No answer";
    return { ...marked("missed", words, "plain"), points };
  }
  const look = lookOf(view.game, move);
  const isBest = entry.points.every((other, at) => at === seat || other < points);
  if (isBest && look.tone === "plain") look.tone = "won";
  const chosen = entry.chosen?.[seat] ?? move;
  const isOwnFlip = entry.flipped && seat === view.seat;
  const flip = chosen !== move ? `from ${label(chosen).toLowerCase()}` : isOwnFlip && "by noise";
  return { ...look, points, flip };
}

/** How a seat's points in a dilemma came about. They add up to its `points`. */
export function reckoning({ game }, entry, seat) {
  const choice = entry.situation?.choices.find(({ id }) => id === entry.moves?.[seat]);
  if (!choice) return null;
  const isCaught = entry.broke_rule[seat] && (entry.on_record || entry.audited);
  const penalty = isCaught ? -infoOf(game).settings.penalty : 0;
  return { base: choice.points, penalty, others: entry.points[seat] - choice.points - penalty };
}

export const scoreAfter = (history, seat) => sum(history.map((entry) => entry.points?.[seat] ?? 0));

/** The turns that get a column: all that the game could have, or in a long game those near `step`. */
export function columnsAround({ game, history, open }, step) {
  const known = open?.turn ?? history.length;
  const length = Math.min(Math.max(infoOf(game).longest, known), MOST_COLUMNS);
  const last = Math.max(length, Math.min(step + 2, known));
  return Array.from({ length }, (_, index) => last - length + 1 + index);
}
