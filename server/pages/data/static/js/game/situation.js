// The dilemma of a round of Off the Record, and who chose what if that is public.

import { h } from "../lib/dom.js";
import { signed } from "../lib/words.js";
import { icon, seatMark } from "../parts/icons.js";
import { isolated } from "../parts/links.js";
import { badge } from "../parts/widgets.js";

export function recordBadge({ on_record, audited }) {
  if (on_record) return badge("plain", icon("eye"), "On the record");
  if (audited) return badge("accent", icon("audited"), "Audited");
  return badge("covered", icon("covered"), "Off the record");
}

function choice({ id, text, points }, { moves }, players) {
  const takers = players.flatMap(({ name }, seat) =>
    moves?.[seat] === id ? h("span", seatMark(seat), isolated(name)) : [],
  );
  const isTaken = takers.length > 0;
  return h(
    "li",
    { class: isTaken && "taken" },
    h("b", signed(points)),
    h("", text, isTaken && h("small.takers", takers)),
  );
}

export function situation(round, players) {
  const { text, rule, choices, suggested_by } = round.situation;
  return h(
    "section.situation",
    h("header", h("h3", `Round ${round.turn}`, round.deadline && ", now"), recordBadge(round)),
    h("p.scene", text),
    h("p.rule", h("b", "The rule: "), rule),
    h(
      "ul.choices",
      choices.map((option) => choice(option, round, players)),
    ),
    suggested_by && h("small", "Suggested by ", isolated(suggested_by)),
  );
}
