// The field in which a person writes a message.

import { h } from "../lib/dom.js";
import { listed } from "../lib/words.js";
import { isolated } from "../parts/links.js";

const LONGEST_MESSAGE = 280;
const FIELD = { name: "message", maxlength: LONGEST_MESSAGE, autocomplete: "off" };

export function messageForm({ open, players }, say) {
  function onsubmit(event) {
    event.preventDefault();
    const form = event.target;
    form.closest(".turn").focus({ preventScroll: true }); // the message is finished
    say(event.submitter?.name === "pass" ? "" : form.elements.message.value);
  }
  const hearers = open.heard_by?.map((seat) => isolated(players[seat].name));
  const audience = hearers
    ? ["only ", hearers.length ? listed(hearers) : "you", " will see for now"]
    : "everyone will see";
  return h(
    "form.say",
    { "data-key": `say ${open.turn}`, onsubmit },
    h("label.field", h("span", "Your message, which ", audience), h("input", FIELD)),
    h(".buttons", h("button.primary", "Send"), h("button", { name: "pass" }, "Say nothing")),
  );
}

/**
 * If the talk has ended while its field had the focus, that field, to be kept for this turn.
 * It says why the rest of the sentence goes nowhere.
 */
export function cutOffMessage({ open }) {
  const form = document.querySelector(".say");
  const isKept =
    form?.elements.message === document.activeElement || form?.dataset.keptIn === `${open.turn}`;
  if (!form || !isKept) return null;
  const onsubmit = (event) => event.preventDefault();
  const words = h("span", { role: "alert" }, "The talk ended before you sent your message.");
  return h(
    "form.say",
    { "data-key": form.dataset.key, "data-kept-in": open.turn, onsubmit },
    h("label.field", words, h("input", { ...FIELD, readonly: true })),
  );
}
