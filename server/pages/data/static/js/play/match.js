// A person's own game: the board, their turn, and the result.

import { course, legend, stage } from "../game/board.js";
import { describeTurn } from "../game/commentary.js";
import { describeEnd, endTellsScore } from "../game/ending.js";
import { seatFacts } from "../game/facts.js";
import { isPutOut, sitsOut } from "../game/moves.js";
import { ruleWithNames } from "../game/names.js";
import { talk } from "../game/talk.js";
import { turnTitle } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { count, number, signed } from "../lib/words.js";
import { stateBadge } from "../parts/games.js";
import { gameUrl, playUrl } from "../parts/links.js";
import { bullets, card, link, note } from "../parts/widgets.js";
import { controls } from "./controls.js";

const LATEST_TOLD = 3; // turns

/** The turn of the person's last move, the one that put them out, and the latest since. */
function recap(view) {
  const { seat, open, full_score } = view;
  const played = view.history.filter(({ conceded }) => !conceded);
  const lastOwn = played.findLastIndex((entry) => !sitsOut(entry, seat));
  const line = (entry, index, entries) => {
    const points = entry.points?.[seat];
    const gain = Boolean(points) && h("b.gain", ` ${signed(points)} for you.`);
    const isRepeat = entry.text && entry.text === entries[index - 1]?.text;
    const role = entry.roles?.[seat];
    const inBrief = role ? `Your role was ${role}.` : "The same.";
    const words = isRepeat ? inBrief : describeTurn(view, entry);
    // Of a secret turn, the end also shows what others learnt of the seat, which explains nothing.
    const own = entry.secret && entry.shown_late ? [] : seatFacts(view, entry, seat);
    const title = turnTitle(view, entry.turn);
    // The facts name their turn, or they could be taken for those of the open one.
    const reasons = own.length > 0 && h("small.facts", `In ${title.toLowerCase()}:`, own);
    return h("p", h("b", `${title}: `), words, gain, reasons);
  };
  const isTold = (entry, index) =>
    index === lastOwn ||
    isPutOut(view, entry, seat) ||
    index >= Math.max(lastOwn, played.length - LATEST_TOLD);
  const lines = played.filter(isTold).map(line);
  const total = open && h("small", `Your score is ${number(full_score)}.`);
  return lines.length > 0 && h(".recap", lines, total);
}

function againButton({ kind }, { again, rematch }) {
  const words = rematch ? "Rematch" : kind === "table" ? "Open a new table" : "Play again";
  return h("button.primary", { onclick: rematch ?? again }, words);
}

const anotherGame = () => h("a.button", { href: playUrl({}) }, "Another game");

function exit(view) {
  const entry = view.history.find((each) => isPutOut(view, each, view.seat));
  return entry && `You were put out in ${turnTitle(view, entry.turn).toLowerCase()}. `;
}

function ownScore({ ended_at, full_score, players, seat }) {
  const [points, seen] = [count(full_score, "point"), players[seat].score];
  return [
    ended_at ? `You scored ${points}. ` : `You have ${points} so far. `,
    seen !== full_score && `The public sees ${count(seen, "point")}. `,
  ];
}

/** A seat that is out can still score, and the others are not yet free for a rematch. */
const sidelines = (view) => [
  h("h2", "You are out of the game"),
  h("p", exit(view), ownScore(view), "The others play on, and the result will appear here."),
  h(".buttons", h("a.button.primary", { href: gameUrl(view) }, "Watch the rest"), anotherGame()),
];

function outcome(view, actions) {
  if (!view.ended_at) return sidelines(view);
  const isCancelled = view.state === "cancelled";
  return [
    h("h2", isCancelled ? "The game began, and was cancelled" : "The game is over"),
    h("p", exit(view), !isCancelled && !endTellsScore(view) && ownScore(view), describeEnd(view)),
    h(
      ".buttons",
      againButton(view, actions),
      anotherGame(),
      link(gameUrl(view), "Replay and signed record"),
    ),
    actions.rematch &&
      note("A rematch is at the same table. It starts when the others press it too."),
  ];
}

export function match(view, sending, actions) {
  const { title, summary, rules, timing } = view.info;
  const step = view.history.length;
  const turn = h(
    "section.card.turn",
    {
      tabindex: -1,
      "data-key": !view.open && "outcome",
      "aria-label": view.open ? "Your turn" : "Result",
    },
    recap(view),
    view.open ? controls(view, sending, actions) : outcome(view, actions),
  );
  const board = [
    h("header", stateBadge(view), h("h1", title)),
    stage(view, step, { isSpoken: true }),
    !view.open?.messages && talk(view, step),
    course(view, step),
    legend(view),
  ];
  const ways = h(
    ".buttons",
    h("button", { onclick: actions.resign }, "Resign"),
    link(gameUrl(view), "The spectators' page"),
  );
  const lines = bullets([...rules, ...timing].map((line) => ruleWithNames(view, line)));
  return h(
    ".own-game",
    turn,
    h("section.card.own-board", h(".board", board)),
    card("How to play", null, note(summary), lines, view.open && ways),
  );
}
