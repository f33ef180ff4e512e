// Every move so far, a column for each turn.

import { h } from "../lib/dom.js";
import { icon, seatMark } from "../parts/icons.js";
import { moveOf, MOST_TURNS } from "./moves.js";

const unseen = (words) => h("span.unseen", words);

function chip(entry, seat) {
  const { icon: name, words, tone, chosen } = moveOf(entry, seat);
  const title = words + (chosen ? `, flipped from ${chosen}` : entry.audited ? ", audited" : "");
  const corner = chosen ? "flipped" : entry.audited && "audited";
  return h(
    `span.chip.${tone}`,
    { role: "img", title, "data-key": name },
    icon(name),
    corner && h(`span.corner.${corner}`, icon(corner)),
  );
}

/** The turns after `step` are dimmed. With `goTo`, a click on a turn goes to it. */
export function timeline({ game, players, history, open }, step, goTo) {
  const turns = Array.from({ length: MOST_TURNS[game] }, (_, index) => index + 1);
  const column = (turn) => ({
    class: turn === step ? "current" : turn > step && turn !== open?.turn && "later",
    onclick: goTo && history[turn - 1] ? () => goTo(turn) : null,
  });
  const cell = (turn, seat) => {
    if (history[turn - 1]) return chip(history[turn - 1], seat);
    if (turn !== open?.turn) return h("span.chip.blank");
    return h("span.chip.open", open.answered[seat] && [icon("sealed"), unseen("Sealed")]);
  };
  const row = ({ name }, seat) =>
    h(
      "tr",
      h("th", { scope: "row", title: name }, seatMark(seat), unseen(name)),
      turns.map((turn) => h("td", column(turn), cell(turn, seat))),
    );
  const numbers = turns.map((turn) => h("th", { scope: "col", ...column(turn) }, turn));
  return h(
    "table.timeline",
    { "aria-label": "Moves by turn", class: goTo && "steps" },
    h("thead", h("tr", h("th", unseen("Player")), numbers)),
    h("tbody", players.map(row)),
  );
}
