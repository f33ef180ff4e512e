// A tap or a key that was meant for one screen must not land on the next.

const SETTLING_MS = 500; // the longest gap within a double tap

/**
 * Returns a function to call when `screen` has changed under the reader's hand. Its buttons and
 * number fields then take nothing for a moment, nor for as long as the reader goes on typing.
 * Words that no field takes hold the screen too, so their digits and spaces do nothing.
 */
export function guard(screen) {
  let timer;

  function hold() {
    clearTimeout(timer);
    screen.ariaDisabled = "true";
    timer = setTimeout(() => (screen.ariaDisabled = null), SETTLING_MS);
  }

  function refuse(event) {
    event.preventDefault();
    event.stopPropagation();
  }

  function catchStrayTyping(event) {
    const { key, target, ctrlKey, metaKey } = event;
    if (key?.length !== 1 || ctrlKey || metaKey) return;
    // A browser scrolls the page for a space, even in a field that is read-only.
    if (key === " " && target.readOnly) event.preventDefault();
    if (target.matches("input:not([type=number]), select")) return;
    if (!screen.ariaDisabled && !/\p{L}/u.test(key)) return;
    event.preventDefault();
    hold();
  }

  const on = (name, listener) => screen.addEventListener(name, listener, { capture: true });
  on("click", (event) => screen.ariaDisabled && refuse(event));
  on("beforeinput", (event) => {
    if (!screen.ariaDisabled || event.target.type !== "number") return;
    refuse(event);
    hold();
  });
  on("keydown", (event) => event.repeat && event.key === "Enter" && refuse(event));
  addEventListener("keydown", catchStrayTyping, { capture: true });
  return hold;
}
