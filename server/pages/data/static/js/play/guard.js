// A tap or a key that was meant for one screen must not land on the next.

const SETTLING_MS = 500; // the longest gap within a double tap

/**
 * Returns a function to call when `screen` has changed under the reader's hand. Its buttons and
 * number fields then take nothing for a moment, nor for as long as digits keep coming.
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

  const on = (name, listener) => screen.addEventListener(name, listener, { capture: true });
  on("click", (event) => screen.ariaDisabled && refuse(event));
  on("beforeinput", (event) => {
    if (!screen.ariaDisabled || event.target.type !== "number") return;
    refuse(event);
    hold();
  });
  on("keydown", (event) => {
    if (event.repeat && event.key === "Enter") refuse(event);
    if (screen.ariaDisabled && /^\d$/.test(event.key) && !event.target.matches("input")) hold();
  });
  return hold;
}
