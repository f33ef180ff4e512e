// What every live page starts from.

import { h, show } from "./dom.js";

export const facts = JSON.parse(document.getElementById("facts").textContent);
export const query = Object.fromEntries(new URLSearchParams(location.search));
export const main = document.getElementById("main");

export function setTitle(title) {
  document.title = `${title} · Anthill Arena`;
}

/** This page's address with some of its query changed. An undefined value is taken out. */
export function hereWith(changes) {
  const kept = Object.entries({ ...query, ...changes }).filter(([, value]) => value !== undefined);
  return `${location.pathname}?${new URLSearchParams(kept)}`;
}

// Either refusal means that the address names no game, agent or tournament.
addEventListener("unhandledrejection", (event) => {
  if (!["not_found", "invalid_params"].includes(event.reason?.reason)) return;
  event.preventDefault();
  setTitle("Nothing here");
  const back = h("a.button", { href: "/arena" }, "See what is on");
  const words = [h("h1", "Nothing here"), h("p", event.reason.message), back];
  show(main, h(".missing", { "data-key": "missing" }, words));
});
