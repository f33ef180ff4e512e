// A game in sentences. A game that sends its own words for a turn is told in those.

import { infoOf, turnTitle } from "../lib/about.js";
import { count, joined, label, sum } from "../lib/words.js";
import { isolated, isOffTheRecord } from "../parts/links.js";

// Sentences for well-known pairs of moves, in whatever game. They take the two movers' names.
const PAIRS = new Map([
  ["cooperate cooperate", () => "Both cooperate."],
  ["betray betray", () => "Both betray."],
  ["betray cooperate", (betrayer, other) => [betrayer, " betrays ", other, "."]],
  ["rock scissors", () => "Rock blunts scissors."],
  ["paper rock", () => "Paper wraps rock."],
  ["scissors paper", () => "Scissors cut paper."],
]);
const ENDS_FOR_ALL = {
  abandoned: "It ended early, since no player was left.",
  voided: "It was voided, and counts for nobody.",
  called_off: "It was called off.",
};

const namesOf = ({ players }) => players.map(({ name }) => isolated(name));
const spoken = (move) => label(move).toLowerCase();

function round({ result, audited }) {
  if (!result) return "Off the record, so it stays covered.";
  const opening = audited ? "Off the record, but audited. " : "";
  if ("grabs" in result)
    return `${opening}${result.grabs ? count(result.grabs, "ant") : "Nobody"} grabbed.`;
  if (result.report) return `${opening}The ${result.report.replace("_", "-")} went to the queen.`;
  return opening + (result.rule === "unanswered" ? "No answer." : `The rule was ${result.rule}.`);
}

function knownPair(moves, names) {
  if (moves.length !== 2) return undefined;
  const told = PAIRS.get(moves.join(" "))?.(...names);
  return told ?? PAIRS.get(moves.toReversed().join(" "))?.(...names.toReversed());
}

export function describeTurn(view, entry) {
  if (entry.conceded) return "Not played, but conceded.";
  if (entry.situation) return round(entry);
  if (entry.text) return entry.text;
  const [{ moves }, names] = [entry, namesOf(view)];
  const silent = names.filter((_, seat) => moves[seat] === null);
  if (silent.length) return [joined(silent, " and "), " did not answer."];
  if (knownPair(moves, names)) return knownPair(moves, names);
  if (new Set(moves).size === 1)
    return `${moves.length === 2 ? "Both" : "All"} chose ${spoken(moves[0])}.`;
  const choices = names.map((name, seat) => [name, ` chose ${spoken(moves[seat])}`]);
  return [joined(choices, ", "), "."];
}

/** Who resigned, or forfeited by silence. */
function departures(view) {
  const silence =
    view.end_reason === "no_show"
      ? " never made a first move. "
      : " forfeited, by missing two turns in a row. ";
  return view.players.map(({ name, resigned_in: turn, forfeited }, seat) => {
    const who = seat === view.seat ? "You" : isolated(name);
    if (turn) return [who, ` resigned in ${turnTitle(view, turn).toLowerCase()}. `];
    return forfeited && [who, silence];
  });
}

function result(view) {
  const { players, history, winner, end_reason, seat } = view;
  if (end_reason in ENDS_FOR_ALL) return ENDS_FOR_ALL[end_reason];
  if (end_reason === "no_show") return "The match was cancelled.";
  if (players[winner]) {
    const who = winner === seat ? "You win" : [isolated(players[winner].name), " wins"];
    return [who, end_reason === "completed" ? "." : " by forfeit."];
  }
  if (infoOf(view.game).has_winner)
    return end_reason === "completed" ? "It is a draw." : "Nobody wins.";
  if (!isOffTheRecord(view)) {
    const total = count(sum(players.map(({ score }) => score)), "point");
    const turns = count(history.length, infoOf(view.game).turn_name);
    return `Together ${seat === undefined ? "they" : "you"} made ${total} in ${turns}.`;
  }
  const hidden = history.filter((entry) => !entry.on_record);
  const audits = hidden.filter((entry) => entry.audited).length;
  if (hidden.length === 0) return "No round was off the record.";
  if (hidden.length === 1)
    return `The audit ${audits ? "opened" : "did not open"} the one round off the record.`;
  return `The audit opened ${audits || "none"} of the ${hidden.length} rounds off the record.`;
}

export const describeEnd = (view) => [departures(view), result(view)];
