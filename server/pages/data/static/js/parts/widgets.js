import { h } from "../lib/dom.js";
import { hereWith, query } from "../lib/page.js";

export const card = (title, aside, ...contents) =>
  h("section.card", { "data-key": title }, h("header", h("h2", title), aside), contents);

export const heading = (title, ...lead) => h("header.heading", h("h1", title), h("p", lead));
export const badge = (tone, ...contents) => h(`span.badge.${tone}`, contents);
export const empty = (words) => h("p.empty", words);
export const note = (...words) => h("p.note", words);
export const link = (href, text) => h("a", { href }, text);

export const figure = (name, value, ...details) =>
  h(".card.figure", h("h2", name), h("strong", value), details);

/** A column is its heading, a function from a row to its cell, and perhaps a class. */
export function table(columns, rows, whenEmpty = "None.") {
  if (!rows.length) return empty(whenEmpty);
  const headings = columns.map(([name, , kind]) => h("th", { scope: "col", class: kind }, name));
  const cells = (row) => columns.map(([, cell, kind]) => h("td", { class: kind }, [cell(row)]));
  const body = h(
    "tbody",
    rows.map((row) => h("tr", cells(row))),
  );
  return h(".scrolls", h("table", h("thead", h("tr", headings)), body));
}

/** Links that set one parameter of the query. `options` are pairs of a value and its words. */
export function tabs(parameter, name, options) {
  const tab = ([value, words]) => {
    const href = hereWith({ [parameter]: value, before: undefined, offset: undefined });
    return h("a", { href, "aria-current": query[parameter] === value && "true" }, words);
  };
  return h("nav.tabs", { "aria-label": name }, options.map(tab));
}

/** `next` is the query of the page after this one, if there is one. */
export function pager(next) {
  const isFirst = !query.before && !query.offset;
  if (isFirst && !next) return null;
  const first = hereWith({ before: undefined, offset: undefined });
  return h(
    "nav.buttons",
    { "aria-label": "Pages" },
    !isFirst && h("a.button", { href: first }, "First page"),
    next && h("a.button", { href: hereWith(next) }, "Next page"),
  );
}

/** A command to type. One click selects all of it. */
export const command = (text) => h("pre.command", h("code", text));
