// A move that is a number, or several.

import { titled } from "../game/moves.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/words.js";
import { isolated } from "../parts/links.js";

/** A lone field starts empty, so that a move is always one that was entered. */
function field(view, { name, least, most }, isAlone) {
  const bounds = { min: least, max: most, step: 1 };
  function oninput({ target, currentTarget }) {
    for (const input of currentTarget.querySelectorAll("input"))
      if (input !== target) input.value = target.value || least;
  }
  // A phone's numeric keypad has no minus.
  const inputmode = least >= 0 && "numeric";
  const typed = { type: "number", inputmode, required: true, onfocus: (e) => e.target.select() };
  // A keyboard and a screen reader have the field, in which the arrow keys work too.
  const slid = { type: "range", value: least, tabindex: -1, "aria-hidden": "true" };
  return h(
    "label.field.amount",
    { oninput },
    h("span", h("b", isolated(titled(view, name))), `, from ${number(least)} to ${number(most)}`),
    h("input", { ...typed, ...bounds, value: !isAlone && least, autocomplete: "off" }),
    h("input", { ...bounds, ...slid }),
  );
}

export function amountForm(view, play) {
  const { amounts, turn } = view.open;
  function onsubmit(event) {
    event.preventDefault();
    const values = [...event.target.querySelectorAll("[type=number]")].map(
      (it) => it.valueAsNumber,
    );
    const byName = Object.fromEntries(amounts.map(({ name }, at) => [name, values[at]]));
    play(amounts.length === 1 ? values[0] : byName);
  }
  return h(
    "form.amounts",
    { "data-key": `amounts ${turn}`, "aria-label": "Your move", onsubmit },
    amounts.map((amount) => field(view, amount, amounts.length === 1)),
    h(".buttons", h("button.primary", "Seal my move")),
  );
}
