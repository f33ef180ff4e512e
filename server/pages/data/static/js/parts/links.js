import { h } from "../lib/dom.js";
import { facts } from "../lib/page.js";

export const isOffTheRecord = ({ game }) => facts.families[game] === "otr";

export const gameUrl = (game) =>
  `/arena/${isOffTheRecord(game) ? "otr" : "match"}/${encodeURIComponent(game.game_id)}`;

export const tournamentLink = (id, text = id) =>
  h("a", { href: `/arena/tournament/${encodeURIComponent(id)}` }, text);

/** A name written right to left must not reorder the text around it. */
export const isolated = (text) => h("bdi", text);

const careerLink = (subject, name) =>
  h(`a.${subject}`, { href: `/arena/${subject}?${new URLSearchParams({ name })}` }, isolated(name));

export const modelLink = (model) => model && careerLink("model", model);

export const agentLink = ({ name, house }) =>
  house || name === facts.removed_name
    ? h("span.agent", isolated(name))
    : careerLink("agent", name);
