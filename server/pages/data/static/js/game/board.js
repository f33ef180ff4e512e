// One game, as it stood after `step` turns.

import { infoOf, turnTitle } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { countdown } from "../lib/time.js";
import { icon } from "../parts/icons.js";
import { isOffTheRecord } from "../parts/links.js";
import { chart } from "./chart.js";
import { describeEnd, describeTurn } from "./commentary.js";
import { lookOf } from "./moves.js";
import { seats } from "./seats.js";
import { talk } from "./talk.js";
import { timeline } from "./timeline.js";

const DILEMMA_KEY = {
  kept: "Kept the rule",
  broke: "Broke it",
  covered: "Covered",
  audited: "Audited",
};

function commentary(view, step, isSpoken) {
  const entry = view.history[step - 1];
  const isOver = view.ended_at !== null && step === view.history.length;
  const opening = !isOver && "Moves are sealed, then revealed together.";
  return h(
    "p.commentary",
    { role: isSpoken && "status" },
    entry ? [h("b", `${turnTitle(view, step)}: `), describeTurn(view, entry)] : opening,
    isOver && h("strong.ending", " ", describeEnd(view)),
  );
}

export function deadline(view) {
  const { turn, phase, deadline } = view.open;
  const what = phase === "talk" ? "Talk" : turnTitle(view, turn);
  // A player's clock is on a card that names the turn.
  const words = view.seat === undefined ? `${what} closes in ` : "Closes in ";
  return h(
    "p.clock",
    h("span.unless-paused", words, countdown(deadline)),
    h("span.if-paused", "The arena is paused"),
  );
}

/** A screen reader speaks each turn if `isSpoken`. A player's page has the clock elsewhere. */
export function stage(view, step, { isSpoken }) {
  const isWatched = view.open && view.seat === undefined;
  return [
    seats(view, step),
    h(".narration", commentary(view, step, isSpoken), isWatched && deadline(view)),
    isWatched && step === view.history.length && view.open.text && h("p.prompt", view.open.text),
    talk(view, step),
  ];
}

export const course = (view, step, goTo) =>
  h(".course", timeline(view, step, goTo), chart(view, step));

export function legend(view) {
  const hasFlips = view.history.some(
    ({ flipped, chosen, moves }) => flipped || chosen?.some((move, seat) => move !== moves[seat]),
  );
  const entries = isOffTheRecord(view)
    ? Object.entries(DILEMMA_KEY).map(([name, words]) => ({ symbol: icon(name), words }))
    : infoOf(view.game).choices.map((move) => lookOf(view.game, move));
  if (hasFlips) entries.push({ symbol: icon("flipped"), words: "Flipped by noise" });
  return h(
    "ul.legend",
    entries.map(({ symbol, words }) => h("li", symbol, words)),
  );
}
