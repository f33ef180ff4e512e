// How a game ended, in sentences: who left, who won, and what the end revealed.

import { turnTitle } from "../lib/about.js";
import { count, listed, number, sum } from "../lib/words.js";
import { topScorers } from "../parts/games.js";
import { isolated, isOffTheRecord } from "../parts/links.js";
import { reckoning } from "./moves.js";
import { nameOf } from "./names.js";

const ENDS_FOR_ALL = {
  abandoned: "It ended early, since no player was left.",
  voided: "It was voided, and counts for nobody.",
  called_off: "It was called off.",
  no_show: "The match was cancelled.",
};

/** Who resigned, or forfeited by silence. */
function departures(view) {
  const silence =
    view.end_reason === "no_show"
      ? " never made a first move. "
      : ` forfeited, by missing two ${view.info.turn_name}s in a row. `;
  return view.players.map(({ resigned_in: turn, forfeited }, seat) => {
    const who = nameOf(view, seat);
    if (turn) return [who, ` resigned in ${turnTitle(view, turn).toLowerCase()}. `];
    return forfeited && [who, silence];
  });
}

/** Names for the middle of a sentence, or for its start if the reader's is among them. */
const group = (view, seats) =>
  listed(
    seats.toSorted((a, b) => (b === view.seat) - (a === view.seat)).map((at) => nameOf(view, at)),
  );

/** What a list of the `top` scorers means for the reader. Secret roles win or lose by sides. */
function verdict({ seat, info }, top) {
  if (seat === undefined) return null;
  if (info.has_secret_roles) return top.includes(seat) ? "You won. " : "You lost. ";
  return top.length > 1 && !top.includes(seat) && "You are not among the top scorers. ";
}

function leaders(view) {
  const [{ players }, top] = [view, topScorers(view)];
  if (players.length === 1) return null;
  const points = count(players[top[0] ?? 0].score, "point");
  const subject = view.seat === undefined ? "They" : "You";
  if (!top.length) return `${subject} are level, with ${points} each. `;
  const where = isOffTheRecord(view) ? " in public" : "";
  return [
    verdict(view, top),
    group(view, top),
    ` scored most${where}, with ${points}${top.length > 1 ? " each" : ""}. `,
  ];
}

function audits(view) {
  const hidden = view.history.filter((entry) => !entry.on_record);
  const opened = hidden.filter((entry) => entry.audited);
  if (hidden.length === 0) return "No round was off the record.";
  const finding =
    hidden.length === 1
      ? `The audit ${opened.length ? "opened" : "did not open"} the one round off the record.`
      : `The audit opened ${opened.length || "none"} of the ${hidden.length} rounds off the record.`;
  const costs = view.players.flatMap(({ name }, seat) => {
    const cost = -sum(opened.map((entry) => reckoning(view, entry, seat)?.penalty ?? 0));
    return cost ? [[`${number(cost)} for `, seat === view.seat ? "you" : isolated(name)]] : [];
  });
  return [finding, costs.length > 0 && [" That brought penalties: ", listed(costs), "."]];
}

function together({ players, history, info, seat }) {
  if (info.has_secret_roles) return null; // they were on opposite sides
  const total = count(sum(players.map(({ score }) => score)), "point");
  const turns = count(history.length, info.turn_name);
  return `Together ${seat === undefined ? "they" : "you"} made ${total} in ${turns}.`;
}

function result(view) {
  const { players, winner, end_reason, seat } = view;
  if (end_reason in ENDS_FOR_ALL) return ENDS_FOR_ALL[end_reason];
  if (players[winner]) {
    const verb = winner === seat ? " win" : " wins";
    return [nameOf(view, winner), verb, end_reason === "completed" ? "." : " by forfeit."];
  }
  if (view.info.has_winner) return end_reason === "completed" ? "It is a draw." : "Nobody wins.";
  return [leaders(view), isOffTheRecord(view) ? audits(view) : together(view)];
}

/** Whether `describeEnd` gives the reader's full score, so that a page need not say it twice. */
export function endTellsScore(view) {
  const { players, seat, full_score, end_reason, info } = view;
  if (end_reason in ENDS_FOR_ALL || info.has_winner || "winner" in view) return false;
  const isBest = players.every(({ score }) => score <= full_score);
  return players.length > 1 && isBest && players[seat].score === full_score;
}

export const describeEnd = (view) => [departures(view), result(view)];
