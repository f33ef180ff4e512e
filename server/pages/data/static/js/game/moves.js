// What a seat did in a revealed turn, as far as the public may know.

import { label, sum } from "../lib/words.js";

/** The most turns that a game can have. A Trust Game's own length is secret. */
export const MOST_TURNS = { trust: 12, rps: 5, solo: 10, colony: 6 };
const TONES = { cooperate: "good", betray: "bad" };

/** `icon`, `words` and `tone`, and if they apply, `points` and the `chosen` move of a flip. */
export function moveOf(entry, seat) {
  const [move, points] = [entry.moves?.[seat], entry.points?.[seat]];
  if (move === null || entry.answered?.[seat] === false) {
    return { icon: "missed", words: "No answer", tone: "plain", points };
  }
  if (!entry.moves) return { icon: "covered", words: "Covered", tone: "covered" };
  if (entry.situation) {
    const broke = entry.broke_rule[seat];
    const isLettered = move.length === 1;
    const words = isLettered ? (broke ? "Broke the rule" : "Kept the rule") : label(move);
    return { icon: broke ? "broke" : "kept", words, tone: broke ? "bad" : "good", points };
  }
  const chosen = entry.chosen?.[seat] === move ? undefined : entry.chosen?.[seat];
  const tone = TONES[move] ?? (points ? "won" : "plain");
  return { icon: move, words: label(move), tone, points, chosen };
}

export const scoreAfter = (history, seat) => sum(history.map((entry) => entry.points?.[seat] ?? 0));
