// What every live page starts from.

import "./clock.js";
import "./place.js";
import { h, show } from "./dom.js";

export const facts = JSON.parse(document.getElementById("facts").textContent);
export const main = document.getElementById("main");

/** Whether the arena's address works only on this machine. */
export const isLoopback = () =>
  /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(facts.address).hostname);

/** The address's query, without stray spaces or empty values. */
export const query = Object.fromEntries(
  [...new URLSearchParams(location.search)]
    .map(([name, value]) => [name, value.trim()])
    .filter(([, value]) => value),
);

export function setTitle(title) {
  document.title = `${title} · Anthill Arena`;
}

/** `path` with a query. An undefined value is left out. */
export function address(path, values) {
  const kept = Object.entries(values).filter(([, value]) => value !== undefined);
  return kept.length ? `${path}?${new URLSearchParams(kept)}` : path;
}

export const hereWith = (changes) => address(location.pathname, { ...query, ...changes });

/** Whether a refusal means that an id or a name stands for nothing. */
export const isMissing = (error) => ["not_found", "invalid_params"].includes(error?.reason);

/** Replace the page with the reason why it has nothing to show, and a way on. */
export function showMissing(words, [href, action]) {
  setTitle("Nothing here");
  const contents = [h("h1", "Nothing here"), h("p", words), h("a.button", { href }, action)];
  show(main, h(".missing", { "data-key": "missing" }, contents));
}

/** `task`, but if what it asks the arena for is missing, the page says so as `showMissing` does. */
export const orMissing = (words, way, task) => async () => {
  try {
    return await task();
  } catch (error) {
    if (!isMissing(error)) throw error;
    showMissing(words, way);
  }
};
