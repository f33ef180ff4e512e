// The console moves between its tabs without loading a page. A load during an outage would leave
// the browser's error page in its place.

import { h } from "../lib/dom.js";
import { address } from "../lib/page.js";

const PATH = "/ops";

export const consoleUrl = (view, more) => address(PATH, { view, ...more });
export const currentQuery = () => Object.fromEntries(new URLSearchParams(location.search));

export const rememberSearch = (search) =>
  history.replaceState(history.state, "", address(PATH, { ...currentQuery(), search }));

/** Call `draw(signal)` now and at each new address. The signal aborts when that address is left. */
export function navigate(draw) {
  let visit;
  function arrive() {
    visit?.abort();
    visit = new AbortController();
    draw(visit.signal);
  }
  document.addEventListener("click", (event) => {
    const link = event.target.closest(`a[href^="${PATH}?"]`);
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    history.pushState(null, "", link.href);
    scrollTo({ top: 0 });
    arrive();
  });
  addEventListener("popstate", arrive);
  arrive();
}

/** `options` are pairs of an address and its words. */
export const tabLinks = (name, options, currentPlace) =>
  h(
    "nav.tabs",
    { "aria-label": name },
    options.map(([href, words], place) =>
      h("a", { href, "aria-current": place === currentPlace && "true" }, words),
    ),
  );
