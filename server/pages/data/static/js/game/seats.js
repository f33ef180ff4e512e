// The players: who they are, their score, their last move, and whether they have moved again.

import { infoOf, turnTitle } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { number, signed } from "../lib/words.js";
import { outcomeBadge } from "../parts/games.js";
import { icon, seatMark } from "../parts/icons.js";
import { agentLink, modelLink } from "../parts/links.js";
import { PLEDGE } from "../parts/terms.js";
import { badge } from "../parts/widgets.js";
import { moveOf, reckoning, scoreAfter } from "./moves.js";

export const PROPOSALS = { play_fair: "“Play fair”", bend_rules: "“Bend the rules”" };

function nature(view, seat) {
  const { house, strategy, person, model } = view.players[seat];
  if (person) return [icon("person"), seat === view.seat ? " You" : " A person"];
  if (house) return strategy ? "Built-in strategy" : "Automated house player";
  return [modelLink(model)];
}

function pledge({ pledged, pledge_record: record }) {
  const past = record?.on_the_line > 0 && `kept ${record.kept} of ${record.on_the_line} before`;
  const promise = pledged
    ? h("span.badge.good", { title: PLEDGE }, "Pledged to cooperate")
    : badge("plain", "No pledge");
  return [promise, past && h("small", past)];
}

function lastMove(view, entry, seat) {
  if (!entry) return h(".move.blank", icon("unknown"), h("span", "No move yet"));
  const { symbol, words, tone, points, flip } = moveOf(view, entry, seat);
  const penalty = reckoning(view, entry, seat)?.penalty;
  return h(
    `.move.${tone}`,
    { "data-key": `${entry.turn} ${words}` },
    h("small.when", turnTitle(view, entry.turn)),
    symbol,
    h("span.what", words, points !== undefined && h("b", ` ${signed(points)}`)),
    Boolean(penalty) && h("small.aside", `after a ${signed(penalty)} penalty`),
    flip && h("small.aside", icon("flipped"), `Flipped ${flip}`),
  );
}

function readiness(view, seat) {
  const { open } = view;
  if (open.left?.includes(seat)) return h(".readiness", "Out of the game");
  const due = open.phase === "talk" ? "to speak" : "to move";
  const turn = turnTitle(view, open.turn);
  if (open.answered[seat]) return h(".readiness.sealed", icon("sealed"), `${turn}: sealed`);
  return h(".readiness.thinking", `${turn}: ${due}`);
}

/** The seats after `step` turns. */
export function seats(view, step) {
  const history = view.history.slice(0, step);
  const entry = history.at(-1);
  const isLatest = step === view.history.length;
  const seatOf = (player, seat) => {
    const proposal = PROPOSALS[entry?.proposals?.[seat]];
    return h(
      "li.seat",
      h(
        ".who",
        h(".name", seatMark(seat), agentLink(player)),
        h("small", nature(view, seat)),
        h(
          ".marks",
          isLatest && outcomeBadge(view, seat),
          infoOf(view.game).pledges && pledge(player),
        ),
      ),
      h("strong.score", number(scoreAfter(history, seat))),
      lastMove(view, entry, seat),
      h(
        ".says",
        proposal && h("span.proposal", proposal),
        isLatest && view.open && readiness(view, seat),
      ),
    );
  };
  return h(`ul.seats.${view.players.length === 2 ? "facing" : "listed"}`, view.players.map(seatOf));
}
