// A list that stays fresh, with pages, and with a search that the address remembers.

import { h, show } from "../lib/dom.js";
import { Refusal } from "../lib/socket.js";
import { empty, note } from "../parts/widgets.js";
import { keepFresh } from "./api.js";
import { button } from "./dialog.js";
import { currentQuery, rememberSearch } from "./navigation.js";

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
 * Without a `placeholder` there is no search. `tools` stand beside it, and `about` below.
 * `whenUnmatched(search)` is what to say if a search finds nothing. `signal` ends the refreshing.
 */
export function list({ title, placeholder, tools, about, read, signal, ...words }) {
  const { whenEmpty, whenUnmatched = () => "Nothing matches that search." } = words;
  const rows = h("", empty("Waiting for the arena…"));
  const pages = h("nav.buttons", { "aria-label": "Pages" });
  let place = { search: currentQuery().search ?? "", cursors: [] };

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
    const nothing = page.problem ?? (wanted.search ? whenUnmatched(wanted.search) : whenEmpty);
    show(rows, page.rows.length ? h("ul.rows", page.rows) : empty(nothing));
    show(
      pages,
      cursors.length > 0 && button("Previous page", () => go({ cursors: cursors.slice(0, -1) })),
      page.next ? button("Next page", () => go({ cursors: [...cursors, page.next] })) : null,
    );
  }

  function oninput({ target: { value } }) {
    rememberSearch(value || undefined);
    go({ search: value, cursors: [] });
  }

  const refresh = keepFresh(2, draw, signal);
  const box = { type: "search", "aria-label": `Search ${title.toLowerCase()}`, maxlength: 2000 };
  const search = placeholder && h("input", { ...box, placeholder, value: place.search, oninput });
  return h(
    "section.card",
    h("h2.unseen", title),
    (search || tools) && h(".tools", search, h(".buttons", tools)),
    about && note(about),
    rows,
    pages,
  );
}
