// One game, as it stood after `step` turns.

import { h } from "../lib/dom.js";
import { countdown } from "../lib/time.js";
import { isOffTheRecord } from "../parts/links.js";
import { chart } from "./chart.js";
import { describeEnd, describeTurn } from "./commentary.js";
import { seats } from "./seats.js";
import { recordBadge } from "./situation.js";
import { timeline } from "./timeline.js";

const turnName = (view) =>
  isOffTheRecord(view) ? "Round" : view.game === "rps" ? "Throw" : "Turn";

function commentary(view, step, isSpoken) {
  const entry = view.history[step - 1];
  const isOver = view.ended_at !== null && step === view.history.length;
  const opening = !isOver && "Moves are sealed, then revealed together.";
  return h(
    "p.commentary",
    { role: isSpoken && "status" },
    entry ? [h("b", `${turnName(view)} ${step}: `), describeTurn(view, entry)] : opening,
    isOver && h("strong.ending", " ", describeEnd(view)),
  );
}

const clock = (view) =>
  h(
    "p.clock",

    h(
      "span.unless-paused",
      `${turnName(view)} ${view.open.turn} closes in `,
      countdown(view.open.deadline),
    ),
    h("span.if-paused", "The arena is paused"),
    view.open.situation && recordBadge(view.open),
  );

/** A screen reader speaks each turn if `isSpoken`. */
export const stage = (view, step, { isSpoken }) => [
  seats(view, view.history.slice(0, step)),
  h(".narration", commentary(view, step, isSpoken), view.open && clock(view)),
];

export const course = (view, step, goTo) =>
  h(".course", timeline(view, step, goTo), chart(view, step));
