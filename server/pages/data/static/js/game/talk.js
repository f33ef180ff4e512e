// What the seats said to each other. A message is a stranger's text, and is only ever shown as text.

import { turnTitle } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { seatMark } from "../parts/icons.js";
import { isolated } from "../parts/links.js";
import { withNames } from "./names.js";

// A message stays as it was written, and a seat that it names gets its player's name beside it.
const glossed = (name, token) => [token, h("small", " (", isolated(name), ")")];

/** The latest messages that had been revealed after `step` turns, in a game that has talk. */
export function talk(view, step) {
  const isLatest = step === view.history.length;
  const round = isLatest && view.open?.messages ? view.open : view.history[step - 1];
  if (!round?.messages) return null;
  const line = (message, seat) =>
    Boolean(message) &&
    h(
      "li",
      h("b", seatMark(seat), isolated(view.players[seat].name)),
      h("q", isolated(withNames(view, message, glossed))),
    );
  const isPrivate = round.secret && !round.shown_late;
  return h(
    "section.talk",
    { "aria-label": "Messages" },
    h("h3", `Said before ${turnTitle(view, round.turn).toLowerCase()}`),
    round.messages.some(Boolean)
      ? h("ul", round.messages.map(line))
      : h("small", isPrivate ? "Nothing was heard." : "Nobody spoke."),
  );
}
