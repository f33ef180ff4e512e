// A sentence that outlasts its field must play no move, however slowly it is typed.

import { h } from "../lib/dom.js";

const MESSAGE_FIELD = ".say input:not([readonly])";
const WORDY_FIELDS = "input:not([type=number], [readonly]), select";

/** Shown beside the moves, while the keys are held back. */
export const typingHint = () =>
  h("p.note.if-typing", "You were typing, so keys play nothing. Press Esc, or tap your move.");

/**
 * A sentence begins with a letter that no field takes, or with any change to a message. From then
 * on `screen` takes no character and no Enter, except in a field for words. Esc, Tab, a click or
 * sending the message ends the sentence. A pause does not, since a slow typist makes many.
 */
export function holdKeysDuringSentences(screen) {
  const isTyping = () => screen.classList.contains("typing");
  const setTyping = (value) => screen.classList.toggle("typing", value);

  function onKey(event) {
    const { key = "", target, ctrlKey, metaKey } = event;
    if (ctrlKey || metaKey || target.matches(WORDY_FIELDS)) return;
    if (key === "Escape" || key === "Tab") setTyping(false);
    if (key === "Escape" && target.readOnly) {
      const turn = screen.querySelector(".turn");
      (turn.querySelector("[type=number]") ?? turn).focus();
    }
    if (/^\p{L}$/u.test(key)) setTyping(true);
    // A browser scrolls the page for a space, even in a field that is read-only.
    if ((isTyping() || target.readOnly) && (key.length === 1 || key === "Enter")) {
      event.preventDefault();
      event.stopPropagation();
    }
  }

  addEventListener("keydown", onKey, { capture: true });
  addEventListener("input", ({ target }) => target.matches(MESSAGE_FIELD) && setTyping(true));
  addEventListener("click", () => setTyping(false)); // Enter in a message clicks Send
}
