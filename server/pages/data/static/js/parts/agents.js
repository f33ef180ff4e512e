// Finding an agent by a name as a person typed it.

import { h } from "../lib/dom.js";
import { call } from "../lib/socket.js";
import { isolated } from "./links.js";
import { empty, link } from "./widgets.js";

const LONGEST_SEARCH = 256;
const SUGGESTIONS = 10;

export const searchAgents = (text, paging) =>
  call("anthill_agents", { search: text?.slice(0, LONGEST_SEARCH), ...paging });

/** The `agents` that match, and the fields of the one that is meant, if there is no doubt. */
export async function nameFor(typed) {
  const { agents } = await searchAgents(typed, { limit: SUGGESTIONS });
  const isCertain = agents[0]?.is_same_name || agents.length === 1;
  return { agents, ...(isCertain && agents[0]) };
}

export function suggestions(typed, agents, hrefOf) {
  const links = agents.map(({ name }) => h("li", link(hrefOf(name), isolated(name))));
  return h(
    ".card",
    empty(["No agent is called “", isolated(typed), "”.", links.length > 0 && " Did you mean:"]),
    links.length > 0 && h("ul.bullets", links),
  );
}
