// The featured game. It moves on when a game ends or stalls, and shows replays when none is live.

import { h, show } from "../lib/dom.js";
import { stateBadge, watchers } from "../parts/games.js";
import { gameUrl, playUrl } from "../parts/links.js";
import { kindLine } from "../parts/terms.js";
import { badge, link } from "../parts/widgets.js";
import { course, stage } from "./board.js";
import { follow } from "./follow.js";
import { Replay } from "./replay.js";
import { situation } from "./situation.js";
import { talk } from "./talk.js";

const AFTER_THE_END_MS = 5000;
const STALLED_MS = 45_000;
const STAKES = { showdown: 9, ranked: 2, character_test: 2, table: 1, practice: 0 };
const REMEMBERED = 12;
const REPLAY_MS = { move: 2000, dilemma: 9000 };

export class Television {
  #screen;
  #shown = []; // the latest first
  #following = new AbortController();
  #isReplay = false;
  #leaveAt = 0;
  #missing = new Set();
  #listings = [[], []];

  constructor(screen) {
    this.#screen = screen;
  }

  /** Move to another game if it is time to: a `live` one, or else a replay of an `ended` one. */
  tune(...listings) {
    this.#listings = listings;
    const [live, ended] = listings.map((games) =>
      games.filter((game) => !this.#missing.has(game.game_id)),
    );
    const isDue = Date.now() >= this.#leaveAt || (this.#isReplay && live.length > 0);
    if (!isDue) return;
    const games = live.length ? live : ended;
    const [best] = games.toSorted((a, b) => this.#appeal(b) - this.#appeal(a));
    if (!best) return show(this.#screen, offAir());
    const isSame = best.game_id === this.#shown[0]?.game_id;
    if (!isSame || !live.length) this.#switchTo(best);
  }

  /** High stakes and an audience count for a game, and having seen it or its like against it. */
  #appeal({ game_id, game, kind, watching }) {
    const recency = (isLike) => 1 / (this.#shown.findIndex(isLike) + 1 || Infinity);
    const weariness =
      100 * recency((g) => g.game_id === game_id) + 8 * recency((g) => g.game === game);
    return STAKES[kind] + Math.log10(1 + watching) - weariness;
  }

  #switchTo(game) {
    this.#following.abort();
    const { signal } = (this.#following = new AbortController());
    this.#shown = [game, ...this.#shown].slice(0, REMEMBERED);
    this.#isReplay = game.state !== "playing";
    this.#leaveAt = Date.now() + STALLED_MS;
    let view;
    const replay = new Replay(() => this.#draw(view, replay.step));
    const onChange = (next) => {
      const [isFirst, isNews] = [!view, next.seq !== view?.seq];
      view = next;
      replay.length = view.history.length;
      if (isNews) this.#leaveAt = this.#isReplay ? Infinity : Date.now() + STALLED_MS;
      if (this.#isReplay && isFirst)
        replay.toggle(REPLAY_MS[view.history[0]?.situation ? "dilemma" : "move"]);
      else replay.onChange();
    };
    const onMissing = () => {
      this.#missing.add(game.game_id);
      this.#following.abort();
      this.#leaveAt = 0;
      this.tune(...this.#listings);
    };
    follow(game.game_id, { onChange, onMissing, signal });
    signal.addEventListener("abort", () => replay.pause());
  }

  #draw(view, step) {
    if (view.ended_at && step === view.history.length) {
      this.#leaveAt = Math.min(this.#leaveAt, Date.now() + AFTER_THE_END_MS);
    }
    const round = view.open ?? view.history[Math.max(0, step - 1)];
    const { title, summary } = view.info;
    const header = h(
      "header",
      this.#isReplay ? badge("accent", "Replay") : stateBadge(view),
      h("h2", link(gameUrl(view), title)),
      !view.ended_at && watchers(view),
    );
    const intro = h("p.note", summary, " ", kindLine(view));
    const dilemma = round?.situation && situation(view, round);
    const board = [
      header,
      intro,
      stage(view, step, { isSpoken: false }),
      talk(view, step),
      dilemma,
      course(view, step),
    ];
    show(this.#screen, h(".board", { "data-key": view.game_id }, board));
  }
}

const offAir = () =>
  h(
    ".off-air",
    h("h2", "Nobody is playing yet"),
    h("p", "The first game will appear here by itself."),
    h(
      ".buttons",
      h("a.button.primary", { href: playUrl({}) }, "Play it yourself"),
      h("a.button", { href: "#join" }, "Enter an agent"),
    ),
  );
