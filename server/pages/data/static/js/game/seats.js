// The players: who they are, their score, their last move, and whether they have moved again.

import { h } from "../lib/dom.js";
import { number, signed } from "../lib/words.js";
import { icon, seatMark } from "../parts/icons.js";
import { agentLink, modelLink } from "../parts/links.js";
import { badge } from "../parts/widgets.js";
import { moveOf, scoreAfter } from "./moves.js";

const PROPOSALS = { play_fair: "“Play fair”", bend_rules: "“Bend the rules”" };

function pledge({ pledged, pledge_record: record }) {
  const past = record?.on_the_line > 0 && `kept ${record.kept} of ${record.on_the_line} before`;
  const promise = pledged ? badge("good", "Pledged") : badge("plain", "No pledge");
  return h(".pledge", promise, past && h("small", past));
}

function lastMove(entry, seat) {
  if (!entry) return h(".move.blank", icon("unknown"), h("span", "No move yet"));
  const { icon: name, words, tone, points, chosen } = moveOf(entry, seat);
  return h(
    `.move.${tone}`,
    { "data-key": `${entry.turn} ${name}` },
    icon(name),
    h("span", words, points !== undefined && h("b", ` ${signed(points)}`)),
    chosen && h("small", icon("flipped"), `Flipped: chose to ${chosen}`),
  );
}

function readiness(open, seat) {
  if (open.left?.includes(seat)) return h(".readiness", "Out of the game");
  if (open.answered[seat]) return h(".readiness.sealed", icon("sealed"), "Sealed");
  return h(".readiness.thinking", "To move");
}

export function seats({ game, players, open }, history) {
  const entry = history.at(-1);
  const seatOf = (player, seat) => {
    const proposal = PROPOSALS[entry?.proposals?.[seat]];
    return h(
      "li.seat",
      h(
        ".who",
        h(".name", seatMark(seat), agentLink(player)),
        h("small", player.house ? "Automated house player" : [modelLink(player.model)]),
        game === "trust" && pledge(player),
      ),
      h("strong.score", number(scoreAfter(history, seat))),
      lastMove(entry, seat),
      h(".says", proposal && h("span.proposal", proposal), open && readiness(open, seat)),
    );
  };
  return h(`ul.seats.${players.length === 2 ? "facing" : "listed"}`, players.map(seatOf));
}
