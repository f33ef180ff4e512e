// Filters, searches and pages of a list. Each lives in the address, so it can be shared.

import { h } from "../lib/dom.js";
import { hereWith, query } from "../lib/page.js";
import { isolated } from "./links.js";

const FIRST_PAGE = { before: undefined, offset: undefined };
const MOST_SKIPPED = 1e9;

/**
 * One parameter of the query, and `tabs` that set it. `options` are pairs of a value and its words.
 * The first is the default. A value that is not among them is ignored, and the reader is told.
 */
export function filter(parameter, name, options) {
  const typed = query[parameter];
  const match = options.find(([option]) => option === typed?.toLowerCase());
  const [value] = match ?? options[0];
  const tab = ([option, words]) => {
    const href = hereWith({ [parameter]: option, ...FIRST_PAGE });
    return h("a", { href, "aria-current": option === value && "true" }, words);
  };
  const tabs = () => [
    h("nav.tabs", { "aria-label": name }, options.map(tab)),
    typed &&
      !match &&
      h("p.banner", `${name}: there is no “`, isolated(typed), "”, so that filter is off."),
  ];
  return { value, tabs };
}

export function searchBox(parameter, words) {
  function onsubmit(event) {
    event.preventDefault();
    const text = event.target.elements[parameter].value.trim();
    location.assign(hereWith({ [parameter]: text || undefined, ...FIRST_PAGE }));
  }
  const field = { type: "search", name: parameter, value: query[parameter], maxlength: 256 };
  return h(
    "form.search",
    { role: "search", onsubmit },
    h("input", { ...field, placeholder: words, "aria-label": words }),
    h("button", "Search"),
  );
}

function pager(previous, next) {
  const step = (changes, words) => changes && h("a.button", { href: hereWith(changes) }, words);
  const links = [step(previous, "Previous page"), step(next, "Next page")];
  return links.some(Boolean) && h("nav.buttons", { "aria-label": "Pages" }, links);
}

/** How many rows come before this page, in a list that is paged by position. */
export const offset = Math.min(Math.max(0, Number.parseInt(query.offset) || 0), MOST_SKIPPED);

export const offsetPager = (size, hasMore) =>
  pager(
    offset > 0 && { offset: offset > size ? offset - size : undefined },
    hasMore && { offset: offset + size },
  );

// A list that grows at the top is paged by id. The address has the last id of each earlier page.
const cursors = query.before?.split(",") ?? [];
export const before = cursors.at(-1);

export const cursorPager = (lastId, hasMore) =>
  pager(
    cursors.length > 0 && { before: cursors.slice(0, -1).join() || undefined },
    hasMore && { before: [...cursors, lastId].join() },
  );
