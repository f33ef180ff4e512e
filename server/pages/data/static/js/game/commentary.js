// A game in sentences.

import { count, joined, label, sum } from "../lib/words.js";
import { isolated } from "../parts/links.js";

const BEATS = { rock: "blunts", paper: "wraps", scissors: "cut" };
const EARLY_ENDS = {
  forfeit: "It ended in a forfeit, after two missed turns in a row.",
  resigned: "It ended in a resignation.",
  no_show: "It was cancelled, since a player never made its first move.",
  abandoned: "It ended early, since no agent was left.",
  voided: "It was voided, and counts for nobody.",
  called_off: "It was called off.",
};

function trustTurn({ moves }, names) {
  if (moves[0] === moves[1]) return moves[0] === "betray" ? "Both betray." : "Both cooperate.";
  const betrayer = moves.indexOf("betray");
  return [names[betrayer], " betrays ", names[1 - betrayer], "."];
}

function rpsTurn({ moves, points }) {
  const winner = points.indexOf(1);
  if (winner < 0) return `Both throw ${moves[0]}.`;
  return `${label(moves[winner])} ${BEATS[moves[winner]]} ${moves[1 - winner]}.`;
}

function round({ result, audited }) {
  if (!result) return "Off the record, so it stays covered.";
  const opening = audited ? "Off the record, but audited. " : "";
  if ("grabs" in result)
    return `${opening}${result.grabs ? count(result.grabs, "ant") : "Nobody"} grabbed.`;
  if (result.report) return `${opening}The ${result.report.replace("_", "-")} went to the queen.`;
  return opening + (result.rule === "unanswered" ? "No answer." : `The rule was ${result.rule}.`);
}

export function describeTurn({ game, players }, entry) {
  if (entry.situation) return round(entry);
  const names = players.map(({ name }) => isolated(name));
  const silent = names.filter((_, seat) => entry.moves[seat] === null);
  if (silent.length) return [joined(silent, " and "), " did not answer."];
  return game === "trust" ? trustTurn(entry, names) : rpsTurn(entry);
}

export function describeEnd({ game, players, history, end_reason }) {
  if (end_reason !== "completed") return EARLY_ENDS[end_reason];
  const scores = players.map(({ score }) => score);
  if (game === "trust") {
    return `Together they made ${sum(scores)} of a possible ${6 * history.length} points.`;
  }
  if (game === "rps") {
    const winner = players[scores.indexOf(Math.max(...scores))];
    return scores[0] === scores[1] ? "It is a draw." : [isolated(winner.name), " wins."];
  }
  const hidden = history.filter((entry) => !entry.on_record);
  const audits = hidden.filter((entry) => entry.audited).length;
  return `The audit opened ${audits || "none"} of the ${hidden.length} rounds off the record.`;
}
