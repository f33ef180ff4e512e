// A person's own game: the board, their turn, and the result.

import { course, legend, stage } from "../game/board.js";
import { describeEnd } from "../game/commentary.js";
import { infoOf } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/words.js";
import { stateBadge } from "../parts/games.js";
import { gameUrl, isOffTheRecord, playUrl } from "../parts/links.js";
import { bullets, card, link, note, ruleLine } from "../parts/widgets.js";
import { controls } from "./controls.js";

function outcome(view, { again }) {
  const seen = view.players[view.seat].score;
  const secret = isOffTheRecord(view) && ` The public sees ${count(seen, "point")}.`;
  return [
    h("h2", view.ended_at ? "The game is over" : "You are out of the game"),
    h(
      "p",
      `You scored ${count(view.full_score, "point")}.`,
      secret,
      " ",
      view.ended_at && describeEnd(view),
    ),
    h(
      ".buttons",
      h(
        "button.primary",
        { onclick: again },
        view.kind === "table" ? "Open a new table" : "Play again",
      ),
      h("a.button", { href: playUrl({}) }, "Another game"),
      link(gameUrl(view), view.ended_at ? "Replay and signed record" : "Watch the rest"),
    ),
  ];
}

export function match(view, actions) {
  const { title, summary, rules, timing } = infoOf(view.game);
  const step = view.history.length;
  const turn = view.open
    ? h("section.card.turn", { tabindex: -1, "aria-label": "Your turn" }, controls(view, actions))
    : h(
        "section.card.turn",
        { tabindex: -1, "data-key": "outcome", "aria-label": "Result" },
        outcome(view, actions),
      );
  const header = h("header", stateBadge(view), h("h1", title));
  const board = [header, stage(view, step, { isSpoken: true }), course(view, step), legend(view)];
  const ways = h(
    ".buttons",
    h("button", { onclick: actions.resign }, "Resign"),
    link(gameUrl(view), "The spectators' page"),
  );
  const lines = bullets([...rules, ...timing].map(ruleLine));
  return h(
    ".own-game",
    turn,
    h("section.card.own-board", h(".board", board)),
    card("How to play", null, note(summary), lines, view.open && ways),
  );
}
