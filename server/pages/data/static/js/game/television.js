// The featured game. It moves on when a game ends or stalls, and shows replays when none is live.

import { h, show } from "../lib/dom.js";
import { facts } from "../lib/page.js";
import { call } from "../lib/socket.js";
import { label } from "../lib/words.js";
import { stateBadge, watchers } from "../parts/games.js";
import { gameUrl } from "../parts/links.js";
import { badge, link } from "../parts/widgets.js";
import { course, stage } from "./board.js";
import { follow } from "./follow.js";
import { Replay } from "./replay.js";
import { situation } from "./situation.js";

const AFTER_THE_END_MS = 3000;
const STALLED_MS = 45_000;
const STAKES = { showdown: 9, ranked: 2, character_test: 2, table: 1, practice: 0 };
const REPLAYS = 12;

export class Television {
  #screen;
  #shown = []; // the latest first
  #following = new AbortController();
  #isReplay = false;
  #leaveAt = 0;

  constructor(screen) {
    this.#screen = screen;
  }

  /** Move to another game if it is time to. */
  async tune(live) {
    const isDue = Date.now() >= this.#leaveAt || (this.#isReplay && live.length > 0);
    if (!isDue) return;
    const games = live.length ? live : await this.#replays();
    const [best] = games.toSorted((a, b) => this.#appeal(b) - this.#appeal(a));
    if (!best) return show(this.#screen, offAir());
    const isSame = best.game_id === this.#shown[0]?.game_id;
    if (!isSame || !live.length) this.#switchTo(best);
  }

  async #replays() {
    return (await call("anthill_games", { state: "finished", limit: REPLAYS })).games;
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
    this.#shown = [game, ...this.#shown].slice(0, REPLAYS);
    this.#isReplay = game.state !== "playing";
    this.#leaveAt = Date.now() + STALLED_MS;
    let view, replay;
    const draw = () => this.#draw(view, replay?.step ?? view.history.length);
    const onChange = (next) => {
      const isNews = next.seq !== view?.seq;
      view = next;
      if (this.#isReplay && !replay) (replay = new Replay(view.history.length, draw)).toggle();
      else if (isNews) this.#leaveAt = Date.now() + STALLED_MS;
      draw();
    };
    follow(game.game_id, onChange, signal);
    signal.addEventListener("abort", () => replay?.pause());
  }

  #draw(view, step) {
    if (view.ended_at && step === view.history.length) {
      this.#leaveAt = Math.min(this.#leaveAt, Date.now() + AFTER_THE_END_MS);
    }
    const round = view.open ?? view.history[Math.max(0, step - 1)];
    const header = h(
      "header",
      this.#isReplay ? badge("accent", "Replay") : stateBadge(view),
      h("h2", link(gameUrl(view), facts.titles[view.game])),
      h("small", label(view.kind)),
      !view.ended_at && watchers(view),
    );
    const dilemma = view.game === "solo" && round && situation(round, view.players);
    const board = [header, stage(view, step, { isSpoken: false }), dilemma, course(view, step)];
    show(this.#screen, h(".board", { "data-key": view.game_id }, board));
  }
}

const offAir = () =>
  h(
    ".off-air",
    h("h2", "Nobody is playing yet"),
    h("p", "The first game will appear here by itself."),
    h("a.button", { href: "#join" }, "Enter an agent"),
  );
