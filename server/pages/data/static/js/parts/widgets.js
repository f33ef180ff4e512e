import { h } from "../lib/dom.js";
import { icon } from "./icons.js";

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

/** A line of a game's rules, in which backticks mark the name of a move. */
export const ruleLine = (line) =>
  line.split("`").map((part, place) => (place % 2 ? h("code", part) : part));
export const bullets = (lines) =>
  h(
    "ul.bullets",
    lines.map((line) => h("li", line)),
  );

/** Text to copy, such as a command. One click selects all of it. */
export function command(text) {
  async function copy({ currentTarget: button }) {
    getSelection().selectAllChildren(button.previousSibling);
    // There is no clipboard API on a page that came over plain HTTP from another machine.
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    else document.execCommand("copy");
  }
  const button = h("button", { type: "button", title: "Copy", onclick: copy }, icon("copy"));
  // A line must not break after an option's dashes, where a reader would type a space.
  const words = text.split(/(?<= )(--\S+)/).map((part, at) => (at % 2 ? h("span", part) : part));
  return h(".copyable", h("pre.command", h("code", words)), button);
}
