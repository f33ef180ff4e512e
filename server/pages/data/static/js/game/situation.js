// The dilemma of a round of Off the Record, and who chose what if that is public.

import { turnTitle } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { count, number, signed } from "../lib/words.js";
import { icon, seatMark } from "../parts/icons.js";
import { isolated } from "../parts/links.js";
import { badge } from "../parts/widgets.js";
import { reckoning } from "./moves.js";

function recordBadge({ on_record, audited }) {
  if (on_record) return badge("plain", icon("eye"), "On the record");
  if (audited) return badge("accent", icon("audited"), "Audited");
  return badge("covered", icon("covered"), "Off the record");
}

function stakes({ info }, { on_record, audited }) {
  const penalty = count(info.settings.penalty, "point");
  if (on_record) return `Everyone sees this round, and breaking the rule costs ${penalty}.`;
  if (audited) return `The audit opened this round, so breaking the rule cost ${penalty}.`;
  if (audited === false) return "No audit opened this round, so it stays covered, with no penalty.";
  return `Nobody sees this round, unless an audit opens it. Only then does breaking the rule cost ${penalty}.`;
}

/** Such as "+5, −5 penalty, −1 from the others' choices = −1". */
function arithmetic(view, round, seat) {
  const { base, penalty, others } = reckoning(view, round, seat);
  const changes = [
    penalty && `${signed(penalty)} penalty`,
    others && `${signed(others)} from the others' choices`,
  ].filter(Boolean);
  return (
    changes.length > 0 &&
    `: ${[signed(base), ...changes].join(", ")} =\u00a0${number(round.points[seat])}`
  );
}

function choice(view, round, { id, text, points }) {
  const takers = view.players.flatMap(({ name }, seat) =>
    round.moves?.[seat] === id
      ? h("span", seatMark(seat), isolated(name), arithmetic(view, round, seat))
      : [],
  );
  const isTaken = takers.length > 0;
  return h(
    "li",
    { class: isTaken && "taken" },
    h("b", signed(points)),
    h("", text, isTaken && h("small.takers", takers)),
  );
}

/** `round` is the open one or one from the history. `choices` replaces the list of its choices. */
export function situation(view, round, choices) {
  const { text, rule, suggested_by } = round.situation;
  const title = h("h3", turnTitle(view, round.turn), round.deadline && ", now");
  return h(
    "section.situation",
    h("header", title, recordBadge(round)),
    h("p.scene", text),
    h("p.rule", h("b", "The rule: "), rule),
    h("small", stakes(view, round)),
    choices ??
      h(
        "ul.choices",
        round.situation.choices.map((option) => choice(view, round, option)),
      ),
    suggested_by && h("small", "Suggested by ", isolated(suggested_by)),
  );
}
