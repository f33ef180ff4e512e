// Every move so far, a column for each turn.

import { h } from "../lib/dom.js";
import { icon, seatMark } from "../parts/icons.js";
import { columnsAround, moveOf, sitsOut } from "./moves.js";

const unseen = (words) => h("span.unseen", words);

function chip(view, entry, seat) {
  const { symbol, words, tone, flip } = moveOf(view, entry, seat);
  const title = words + (flip ? `, flipped ${flip}` : entry.audited ? ", audited" : "");
  const corner = flip ? "flipped" : entry.audited && "audited";
  return h(
    `span.chip.${tone}`,
    { role: "img", title, "data-key": words },
    symbol,
    corner && h(`span.corner.${corner}`, icon(corner)),
  );
}

/** The turns after `step` are dimmed. With `goTo`, a click on a turn goes to it. */
export function timeline(view, step, goTo) {
  const { players, history, open } = view;
  const turns = columnsAround(view, step);
  const column = (turn) => ({
    class: turn === step ? "current" : turn > step && turn !== open?.turn && "later",
    onclick: goTo && history[turn - 1] ? () => goTo(turn) : null,
  });
  const cell = (turn, seat) => {
    if (history[turn - 1]) return chip(view, history[turn - 1], seat);
    if (turn !== open?.turn) return h("span.chip.blank");
    if (open.left?.includes(seat) || (!open.secret && sitsOut(open, seat)))
      return h("span.chip.blank");
    const isSealed = open.answered[seat] && open.phase !== "talk" && !sitsOut(open, seat);
    return h("span.chip.open", isSealed && [icon("sealed"), unseen("Sealed")]);
  };
  const row = ({ name }, seat) =>
    h(
      "tr",
      h("th", { scope: "row", title: name }, seatMark(seat), unseen(name)),
      turns.map((turn) => h("td", column(turn), cell(turn, seat))),
    );
  const numbers = turns.map((turn) =>
    h(
      "th",
      { scope: "col", ...column(turn) },
      history[turn - 1]?.shown_late && icon("audited"),
      turn,
    ),
  );
  return h(
    "table.timeline",
    { "aria-label": "Moves by turn", class: goTo && "steps" },
    h("thead", h("tr", h("th", unseen("Player")), numbers)),
    h("tbody", players.map(row)),
  );
}
