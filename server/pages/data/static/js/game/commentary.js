// A turn in sentences. A game that sends its own words for a turn is told in those.

import { count, joined, listed } from "../lib/words.js";
import { isolated } from "../parts/links.js";
import { flipOf, reckoning, sitsOut, spoken, wasOut } from "./moves.js";
import { withNames } from "./names.js";
import { isWord } from "./rules.js";

const beats = (first, verb, second) => (winner, loser) =>
  [winner, `'s ${first} ${verb} `, loser, `'s ${second}.`];

// Sentences for well-known pairs of moves, in whatever game. They take the two movers' names.
const PAIRS = new Map([
  ["cooperate cooperate", () => "Both cooperate."],
  ["betray betray", () => "Both betray."],
  ["betray cooperate", (betrayer, other) => [betrayer, " betrays ", other, "."]],
  ["rock scissors", beats("rock", "blunts", "scissors")],
  ["paper rock", beats("paper", "wraps", "rock")],
  ["scissors paper", beats("scissors", "cut", "paper")],
]);

const namesOf = ({ players }) => players.map(({ name }) => isolated(name));

function roundResult({ result, audited }) {
  if (!result) return "Off the record, so it stays covered.";
  const opening = audited ? "Off the record, but audited. " : "";
  if ("grabs" in result)
    return `${opening}${result.grabs ? count(result.grabs, "ant") : "Nobody"} grabbed.`;
  if (result.report) return `${opening}The ${result.report.replace("_", "-")} went to the queen.`;
  return opening + (result.rule === "unanswered" ? "No answer." : `The rule was ${result.rule}.`);
}

function penalties(view, entry) {
  const caught = namesOf(view).filter((_, seat) => reckoning(view, entry, seat)?.penalty);
  if (!caught.length) return null;
  const cost = `${count(view.info.settings.penalty, "point")}${caught.length > 1 ? " each" : ""}`;
  return [entry.audited ? " The audit cost " : " Being seen cost ", listed(caught), ` ${cost}.`];
}

function knownPair(moves, names) {
  if (moves.length !== 2) return undefined;
  const told = PAIRS.get(moves.join(" "))?.(...names);
  return told ?? PAIRS.get(moves.toReversed().join(" "))?.(...names.toReversed());
}

/** A word is "played" and an amount "named". Neither is "chosen", as noise may flip it unseen. */
function movesPlayed(view, entry) {
  const [{ moves, roles }, names] = [entry, namesOf(view)];
  const hidden = (entry.hidden ?? []).filter((seat) => !wasOut(entry, seat));
  const isSilent = (seat) =>
    moves[seat] === null && !hidden.includes(seat) && !sitsOut(entry, seat);
  const silent = names.filter((_, seat) => isSilent(seat));
  if (silent.length) return [listed(silent), " did not answer."];
  if (knownPair(moves, names)) return knownPair(moves, names);
  const words = moves.map((move) => move !== null && spoken(view, move));
  const deed = (seat) => [isWord(moves[seat]) ? " played " : " named ", isolated(words[seat])];
  if (words[0] && new Set(words).size === 1)
    return [moves.length === 2 ? "Both" : "All", deed(0), "."];
  // An entry does not say what an amount is for, so the seat's role stands in for that.
  const role = (seat) => !isWord(moves[seat]) && roles?.[seat] && `, as ${roles[seat]},`;
  const seen = names.map((name, seat) => words[seat] && [name, role(seat), deed(seat)]);
  if (!seen.some(Boolean)) return hidden.length ? "The moves are hidden." : "Nobody had to move.";
  return [joined(seen.filter(Boolean), ", "), ".", hidden.length > 0 && " The rest is hidden."];
}

const flips = (view, entry) =>
  namesOf(view).map((name, seat) => {
    const flip = flipOf(view, entry, seat);
    return flip && [" ", name, `'s move was flipped ${flip}.`];
  });

export function describeTurn(view, entry) {
  if (entry.conceded) return "Not played, but conceded.";
  if (entry.situation) return [roundResult(entry), penalties(view, entry)];
  const told = entry.text ? withNames(view, entry.text) : movesPlayed(view, entry);
  const { points_note } = view.info;
  return [told, flips(view, entry), points_note && [" ", points_note]];
}
