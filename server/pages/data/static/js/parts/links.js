import { findGame } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { address, facts } from "../lib/page.js";

export const isOffTheRecord = ({ game }) => findGame(game)?.family === "otr";

export const gameUrl = (game) =>
  `/arena/${isOffTheRecord(game) ? "otr" : "match"}/${encodeURIComponent(game.game_id)}`;

export const tournamentLink = (id, text = id) =>
  h("a", { href: `/arena/tournament/${encodeURIComponent(id)}` }, text);

/** A name written right to left must not reorder the text around it. */
export const isolated = (text) => h("bdi", text);

const careerLink = (subject, name) =>
  h(`a.${subject}`, { href: address(`/arena/${subject}`, { name }) }, isolated(name));

export const modelLink = (model) => model && careerLink("model", model);

export const agentLink = ({ name, strategy }) =>
  strategy || name === facts.removed_name
    ? h("span.agent", isolated(name))
    : careerLink("agent", name);

export const playUrl = (values) => address("/arena/play", values);
