// A person's own game: the board, their turn, and the result.

import { course, legend, stage } from "../game/board.js";
import { describeTurn } from "../game/commentary.js";
import { describeEnd } from "../game/ending.js";
import { seatFacts } from "../game/facts.js";
import { sitsOut } from "../game/moves.js";
import { ruleWithNames } from "../game/names.js";
import { talk } from "../game/talk.js";
import { turnTitle } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { count, number, signed } from "../lib/words.js";
import { stateBadge } from "../parts/games.js";
import { gameUrl, playUrl } from "../parts/links.js";
import { bullets, card, link, note } from "../parts/widgets.js";
import { controls } from "./controls.js";

const LONGEST_RECAP = 4; // turns

/** What came of the person's last move, and of the turns that they have sat out since. */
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
    const own = seatFacts(view, entry, seat);
    const title = turnTitle(view, entry.turn);
    // The facts name their turn, or they could be taken for those of the open one.
    const reasons = own.length > 0 && h("small.facts", `In ${title.toLowerCase()}:`, own);
    return h("p", h("b", `${title}: `), words, gain, reasons);
  };
  const lines = played.slice(Math.max(0, lastOwn)).slice(-LONGEST_RECAP).map(line);
  const total = open && h("small", `Your score is ${number(full_score)}.`);
  return lines.length > 0 && h(".recap", lines, total);
}

function againButton({ kind }, { again, rematch }) {
  const words = rematch ? "Rematch" : kind === "table" ? "Open a new table" : "Play again";
  return h("button.primary", { onclick: rematch ?? again }, words);
}

function outcome(view, actions) {
  const { ended_at, state, full_score, players, seat } = view;
  const seen = players[seat].score;
  const secret = seen !== full_score && ` The public sees ${count(seen, "point")}.`;
  const isCancelled = state === "cancelled";
  const end = isCancelled ? "The game began, and was cancelled" : "The game is over";
  return [
    h("h2", ended_at ? end : "You are out of the game"),
    h(
      "p",
      !isCancelled && [`You scored ${count(full_score, "point")}.`, secret, " "],
      ended_at && describeEnd(view),
    ),
    h(
      ".buttons",
      againButton(view, actions),
      h("a.button", { href: playUrl({}) }, "Another game"),
      link(gameUrl(view), ended_at ? "Replay and signed record" : "Watch the rest"),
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
