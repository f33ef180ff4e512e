// The players whose games the front page keeps in sight: the visitor, and the visitor's agent.

import { h } from "../lib/dom.js";

const [PERSON, AGENT] = ["player name", "followed agent"];

export const ownName = () => localStorage.getItem(PERSON);
export const setOwnName = (name) => localStorage.setItem(PERSON, name);
export const followedNames = () => [
  ...new Set([ownName(), localStorage.getItem(AGENT)].filter(Boolean)),
];

export function followBox(name) {
  function onchange({ target }) {
    if (target.checked) localStorage.setItem(AGENT, name);
    else localStorage.removeItem(AGENT);
  }
  const checked = localStorage.getItem(AGENT) === name;
  return h(
    "label.check",
    h("input", { type: "checkbox", checked, onchange }),
    "This is my agent: keep its games on my front page",
  );
}
