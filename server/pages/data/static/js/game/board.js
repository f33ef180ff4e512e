// One game, as it stood after `step` turns.

import { turnTitle } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { countdown } from "../lib/time.js";
import { icon } from "../parts/icons.js";
import { isOffTheRecord } from "../parts/links.js";
import { amountChart, scoreChart } from "./chart.js";
import { describeTurn } from "./commentary.js";
import { describeEnd } from "./ending.js";
import { turnFacts } from "./facts.js";
import { flipOf, lookOf, moveOf, wasOut } from "./moves.js";
import { nameOf, seatNamed, withNames } from "./names.js";
import { seats } from "./seats.js";
import { timeline } from "./timeline.js";

const DILEMMA_KEY = {
  kept: "Kept the rule",
  broke: "Broke it",
  covered: "Covered",
  audited: "Audited",
};
// The words for a mark, and whether a seat has it in a turn.
const MARKS = {
  idle: ["Sat out", (...place) => moveOf(...place).mark === "idle"],
  out: ["Out of the game", (_, entry, seat) => wasOut(entry, seat)],
  covered: ["Hidden", (_, entry, seat) => entry.hidden?.includes(seat) && !wasOut(entry, seat)],
  audited: ["Hidden until the end", (_, entry) => entry.shown_late],
  flipped: ["Flipped by noise", flipOf],
};

/** The result rests on points that one seat may not have known, so it would not fit the board. */
const endAsKnown = (view) => [
  "The game ended here. These are the scores as ",
  nameOf(view, view.knower),
  " knew them, before the end revealed the rest.",
];

function commentary(view, step, isSpoken) {
  const entry = view.history[step - 1];
  const isOver = view.ended_at !== null && step === view.history.length;
  const opening = !isOver && "Moves are sealed, then revealed together.";
  const end = view.knower === undefined ? describeEnd : endAsKnown;
  return h(
    "p.commentary",
    { role: isSpoken && "status" },
    entry ? [h("b", `${turnTitle(view, step)}: `), describeTurn(view, entry)] : opening,
    isOver && h("strong.ending", " ", end(view)),
  );
}

/** The facts of the turn on show, and what was or is hidden. */
function disclosures(view, step) {
  const entry = view.history[step - 1];
  // Where roles are secret, points come at the end, so the scores leave nothing out.
  const hasHiddenPoints =
    !view.info.has_secret_roles &&
    view.history.slice(0, step).some(({ points }) => points?.includes(null));
  const facts = turnFacts(view, entry);
  const contents = [
    facts.length > 0 && h("span", `In ${turnTitle(view, step).toLowerCase()}:`),
    ...facts,
    entry?.shown_late && h("span", icon("audited"), " Part of this turn was hidden until the end"),
    hasHiddenPoints && h("span", icon("covered"), " Scores leave out the points that are hidden"),
  ].filter(Boolean);
  return contents.length > 0 && h("p.facts", contents);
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

/** What the rules say of the open turn. */
export function prompt(view) {
  const { text } = view.open;
  const facts = turnFacts(view, view.open);
  const words = text && h("span", withNames(view, text));
  return (text || facts.length > 0) && h("p.prompt.facts", words, facts);
}

/** A screen reader speaks each turn if `isSpoken`. A player's page has the open turn elsewhere. */
export function stage(view, step, { isSpoken }) {
  const isWatched = view.open && view.seat === undefined;
  return [
    seats(view, step),
    h(
      ".narration",
      commentary(view, step, isSpoken),
      disclosures(view, step),
      isWatched && deadline(view),
    ),
    isWatched && step === view.history.length && prompt(view),
  ];
}

export const course = (view, step, goTo) =>
  h(".course", timeline(view, step, goTo), amountChart(view, step), scoreChart(view, step));

export function legend(view) {
  const mark = (name, words) => ({ symbol: icon(name), words });
  const moves = isOffTheRecord(view)
    ? Object.entries(DILEMMA_KEY).map(([name, words]) => mark(name, words))
    : view.info.choices
        .filter((move) => seatNamed(view, move) === undefined)
        .map((move) => lookOf(view, move));
  const isOnBoard = (isAt) =>
    view.history.some((entry) => view.players.some((_, seat) => isAt(view, entry, seat)));
  const marks = Object.entries(MARKS)
    .filter(([, [, isAt]]) => isOnBoard(isAt))
    .map(([name, [words]]) => mark(name, words));
  return h(
    "ul.legend",
    [...moves, ...marks].map(({ symbol, words }) => h("li", symbol, words)),
  );
}
