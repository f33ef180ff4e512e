// Finding an agent or a model by a name as a person typed it.

import { h } from "../lib/dom.js";
import { call } from "../lib/socket.js";
import { isolated } from "./links.js";
import { empty, link } from "./widgets.js";

const LONGEST_SEARCH = 256;
const SUGGESTIONS = 10;

export const searchAgents = (text, paging) =>
  call("anthill_agents", { search: text?.slice(0, LONGEST_SEARCH), ...paging });

/**
 * The `matches` among the "agent"s or the "model"s, and the fields of the one that is meant, if
 * there is no doubt.
 */
export async function lookUp(subject, typed) {
  const matches = (await searchAgents(typed, { limit: SUGGESTIONS }))[`${subject}s`];
  const isCertain = matches[0]?.is_same_name || matches.length === 1;
  return { matches, ...(isCertain && matches[0]) };
}

export function suggestions(subject, typed, matches, hrefOf) {
  const links = matches.map(({ name }) => h("li", link(hrefOf(name), isolated(name))));
  const offer = links.length > 0 && " Did you mean:";
  return h(
    ".card",
    empty([`No ${subject} is called “`, isolated(typed), "”.", offer]),
    offer && h("ul.bullets", links),
  );
}
