// A list that stays fresh, with pages, and with a search that the address remembers.

import { h, show } from "../lib/dom.js";
import { hereWith, query } from "../lib/page.js";
import { Refusal } from "../lib/socket.js";
import { empty } from "../parts/widgets.js";
import { keepFresh } from "./api.js";
import { button } from "./dialog.js";

const ROWS = 20;

/** One subject: what it is, its state in a line or two, and what can be done to it. */
export const row = (key, title, lines, actions, below) =>
  h(
    "li.row",
    { "data-key": key },
    h(
      ".subject",
      h("h3", title),
      lines.filter(Boolean).map((line) => h("p", line)),
    ),
    h(".buttons", actions),
    below,
  );

/**
 * `read({ search, cursor, limit })` gives a page's `rows`, and its `next` cursor if there is one.
 * Without a `placeholder` there is no search. `tools` stand beside it.
 */
export function list({ title, placeholder, tools, whenEmpty, read }) {
  const [rows, pages] = [h(""), h("nav.buttons", { "aria-label": "Pages" })];
  let place = { search: query.search ?? "", cursors: [] };

  function go(changes) {
    place = { ...place, ...changes };
    refresh();
  }

  async function draw() {
    const asked = place;
    const { search, cursors } = asked;
    const wanted = { search: search.trim() || undefined, cursor: cursors.at(-1), limit: ROWS };
    const page = await read(wanted).catch((error) => {
      if (error instanceof Refusal) return { rows: [], problem: error.message };
      throw error;
    });
    if (asked !== place) return draw();
    const nothing = page.problem ?? (wanted.search ? "Nothing matches that search." : whenEmpty);
    show(rows, page.rows.length ? h("ul.rows", page.rows) : empty(nothing));
    show(
      pages,
      cursors.length > 0 && button("Previous page", () => go({ cursors: cursors.slice(0, -1) })),
      page.next ? button("Next page", () => go({ cursors: [...cursors, page.next] })) : null,
    );
  }

  function oninput({ target: { value } }) {
    history.replaceState(history.state, "", hereWith({ search: value || undefined }));
    go({ search: value, cursors: [] });
  }

  const refresh = keepFresh(2, draw);
  const box = { type: "search", "aria-label": `Search ${title.toLowerCase()}`, maxlength: 2000 };
  const search = placeholder && h("input", { ...box, placeholder, value: place.search, oninput });
  return h(
    "section.card",
    h("h2.unseen", title),
    (search || tools) && h(".tools", search, h(".buttons", tools)),
    rows,
    pages,
  );
}

export const consoleUrl = (view, more) => `/ops?${new URLSearchParams({ view, ...more })}`;

/** `options` are pairs of an address and its words. */
export const tabLinks = (name, options, currentPlace) =>
  h(
    "nav.tabs",
    { "aria-label": name },
    options.map(([href, words], place) =>
      h("a", { href, "aria-current": place === currentPlace && "true" }, words),
    ),
  );
