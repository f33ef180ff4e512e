// Which turn of a game is on show, and the buttons and keys that change it.

import { h } from "../lib/dom.js";
import { icon } from "../parts/icons.js";

const TURN_MS = 1400;

export class Replay {
  #timer = null;
  #held = null; // the turn on show, or null to stay with the latest
  length = 0;

  constructor(onChange) {
    this.onChange = onChange;
  }

  get step() {
    return Math.min(this.#held ?? this.length, this.length);
  }

  get isLatest() {
    return this.step === this.length;
  }

  goTo(step) {
    this.pause();
    this.#show(step);
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = null;
  }

  toggle(turnMs = TURN_MS) {
    if (this.#timer) return this.goTo(this.step);
    this.#timer = setInterval(() => this.#show(this.step + 1), turnMs);
    this.#show(this.isLatest ? 0 : this.step);
  }

  #show(step) {
    this.#held = step < this.length ? Math.max(0, step) : null;
    if (this.isLatest) this.pause();
    this.onChange();
  }

  obey(event) {
    const change = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isForPage = !event.altKey && !event.metaKey && !event.target.matches("select");
    if (change && isForPage) this.goTo(this.step + change);
  }

  controls({ isLive }) {
    const button = (name, title, onclick) =>
      h("button", { title, "aria-label": title, onclick }, icon(name));
    return h(
      ".replay",
      { role: "group", "aria-label": "Replay" },
      button("first", "Start", () => this.goTo(0)),
      button("back", "Previous turn", () => this.goTo(this.step - 1)),
      button(this.#timer ? "pause" : "play", this.#timer ? "Pause" : "Play", () => this.toggle()),
      button("forward", "Next turn", () => this.goTo(this.step + 1)),
      button("last", isLive ? "Back to live" : "End", () => this.goTo(this.length)),
    );
  }
}
