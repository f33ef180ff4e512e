// What the reader was looking at, kept with the history entry so that Back returns to it.

const PATIENCE_MS = 5000;

export const recall = (name) => history.state?.[name];

export function remember(name, value) {
  if (recall(name) !== value) history.replaceState({ ...history.state, [name]: value }, "");
}

/** A browser restores the scroll position too soon: the page is empty until its data arrives. */
function restoreScroll(top) {
  const growth = new ResizeObserver(() => scrollTo({ top }));
  const stop = () => growth.disconnect();
  growth.observe(document.body);
  for (const name of ["wheel", "pointerdown", "keydown"]) addEventListener(name, stop);
  setTimeout(stop, PATIENCE_MS);
}

if (recall("scroll")) restoreScroll(recall("scroll"));
for (const name of ["click", "scrollend"]) {
  addEventListener(name, () => remember("scroll", scrollY), { capture: true });
}
