// Which turn of an ended game is on show, and the buttons and keys that change it.

import { h } from "../lib/dom.js";
import { icon } from "../parts/icons.js";

const TURN_MS = 1400;

export class Replay {
  #timer = null;

  /** It starts at the last turn. */
  constructor(length, onChange) {
    this.length = this.step = length;
    this.onChange = onChange;
  }

  goTo(step) {
    this.pause();
    this.#show(step);
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = null;
  }

  toggle() {
    if (this.#timer) return this.goTo(this.step);
    this.#timer = setInterval(() => this.#show(this.step + 1), TURN_MS);
    this.#show(this.step === this.length ? 0 : this.step);
  }

  #show(step) {
    this.step = Math.max(0, Math.min(step, this.length));
    if (this.step === this.length) this.pause();
    this.onChange();
  }

  obey(event) {
    const change = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (change && !event.altKey && !event.metaKey) this.goTo(this.step + change);
  }

  controls() {
    const button = (name, title, onclick) =>
      h("button", { title, "aria-label": title, onclick }, icon(name));
    return h(
      ".replay",
      { role: "group", "aria-label": "Replay" },
      button("first", "Start", () => this.goTo(0)),
      button("back", "Previous turn", () => this.goTo(this.step - 1)),
      button(this.#timer ? "pause" : "play", this.#timer ? "Pause" : "Play", () => this.toggle()),
      button("forward", "Next turn", () => this.goTo(this.step + 1)),
      button("last", "End", () => this.goTo(this.length)),
    );
  }
}
