// The players: who they are, their score, their last move, and whether they have moved again.

import { turnTitle } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { gain, label, number, signed } from "../lib/words.js";
import { outcomeBadge } from "../parts/games.js";
import { icon, seatMark } from "../parts/icons.js";
import { agentLink, isolated, modelLink } from "../parts/links.js";
import { PLEDGE } from "../parts/terms.js";
import { badge } from "../parts/widgets.js";
import { factsBesideMove, roleBadge, seatFacts } from "./facts.js";
import { fateOf, isPutOut, reckoning, scoreAfter, sitsOut, wasOut } from "./moves.js";

const MOST_LISTED = 5; // more seats than this are shown as small cards

export const proposalWords = (id) => `“${id === "bend_rules" ? "Bend the rules" : label(id)}”`;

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

function lastMove(view, entry, seat, open) {
  if (!entry) return h(".move.blank", icon("unknown"), h("span", "No move yet"));
  const { symbol, words, tone, points, flip, isThenOut } = fateOf(view, entry, seat);
  const penalty = reckoning(view, entry, seat)?.penalty;
  // The seat's badge has its role in the open turn, which may not be the one that it moved in.
  const role = entry.roles?.[seat];
  const formerRole = open && role && role !== open.roles?.[seat] && `, as ${role}`;
  const hasPoints = tone === "blank" ? Boolean(points) : points !== undefined;
  return h(
    `.move.${tone}`,
    { "data-key": `${entry.turn} ${words}` },
    h("small.when", turnTitle(view, entry.turn), formerRole),
    symbol,
    h("span.what", isolated(words), hasPoints && h("b", ` ${gain(points)}`)),
    Boolean(penalty) && h("small.aside", `after a ${signed(penalty)} penalty`),
    flip && h("small.aside", icon("flipped"), `Flipped ${flip}`),
    factsBesideMove(view, entry, seat).map((fact) => h("small.aside", fact)),
    isThenOut && h("small.aside", icon("out"), "Put out"),
  );
}

function readiness(view, seat) {
  const { open } = view;
  if (open.left?.includes(seat)) return h(".readiness", "Out of the game");
  const due = open.phase === "talk" ? "to speak" : "to move";
  const turn = turnTitle(view, open.turn);
  if (open.secret && seat !== view.seat) return h(".readiness", icon("covered"), `${turn}: secret`);
  if (open.answered[seat] && sitsOut(open, seat)) return h(".readiness", `${turn}: sits out`);
  if (open.answered[seat]) return h(".readiness.sealed", icon("sealed"), `${turn}: sealed`);
  return h(".readiness.thinking", `${turn}: ${due}`);
}

/** The seats after `step` turns. */
export function seats(view, step) {
  const history = view.history.slice(0, step);
  const entry = history.at(-1);
  const isLatest = step === view.history.length;
  const open = isLatest && view.open;
  // The scores that one seat knew need not be those that decided the game.
  const hasOutcome = isLatest && view.knower === undefined;
  const seatOf = (player, seat) => {
    const proposal = entry?.proposals?.[seat];
    const isOut =
      wasOut(entry, seat) || isPutOut(view, entry, seat) || (open && open.left?.includes(seat));
    return h(
      "li.seat",
      { class: isOut && "out" },
      h(
        ".who",
        h(".name", seatMark(seat), agentLink(player)),
        h("small", nature(view, seat)),
        h(
          ".marks",
          hasOutcome && outcomeBadge(view, seat),
          roleBadge(open || entry || view.history[0], seat),
          view.info.pledges && pledge(player),
        ),
      ),
      h("strong.score", number(scoreAfter(history, seat))),
      lastMove(view, entry, seat, open),
      h(
        ".says",
        proposal && h("span.proposal", proposalWords(proposal)),
        open && [seatFacts(view, open, seat), readiness(view, seat)],
      ),
    );
  };
  const { length } = view.players;
  const layout = length === 2 ? "facing" : length > MOST_LISTED ? "crowd" : "listed";
  return h(`ul.seats.${layout}`, view.players.map(seatOf));
}
