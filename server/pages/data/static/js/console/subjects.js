// What the operator acts on. `offer(name, given)` is a button that opens an operation, filled in.

import { h } from "../lib/dom.js";
import { facts } from "../lib/page.js";
import { date } from "../lib/time.js";
import { dotted, joined, label } from "../lib/words.js";
import { icon } from "../parts/icons.js";
import { agentLink, gameUrl, isolated, tournamentLink } from "../parts/links.js";
import { progress } from "../parts/tournaments.js";
import { card, link, note, table } from "../parts/widgets.js";

const LIVE_GAMES = 8;
// An operation is listed under the first of these that it takes.
const GROUPS = {
  name: "Agents",
  tournament_id: "Tournaments",
  game: "Tournaments",
  game_id: "Games",
};
const SHOWN_ALREADY = ["stats", "log", "flagged"];

export function actions(offer) {
  const groupOf = ({ fields }) => fields.map(({ name }) => GROUPS[name]).find(Boolean) ?? "Arena";
  const offered = facts.operations.filter(({ name }) => !SHOWN_ALREADY.includes(name));
  const rows = [...Map.groupBy(offered, groupOf)].map(([group, operations]) => [
    h("dt", group),
    h(
      "dd.buttons",
      operations.map(({ name }) => offer(name)),
    ),
  ]);
  return card(
    "Actions",
    h("small", icon("warning"), " cannot be undone, and asks first"),
    h("dl.fields", rows),
  );
}

// The key keeps a button with its subject when the list moves under the pointer.
const offers = (offer, names, given) =>
  h(
    ".buttons",
    { "data-key": Object.values(given) },
    names.map((name) => offer(name, given)),
  );

export function tournaments({ tournaments }, offer) {
  const title = (t) => [tournamentLink(t.tournament_id), h("small", progress(t))];
  const act = ({ tournament_id }) =>
    offers(offer, ["override", "end", "cancel"], { tournament_id });
  const columns = [
    ["Tournament", title],
    ["Act", act, "acts"],
  ];
  return card("Tournaments", null, table(columns, tournaments, "No tournament is under way."));
}

const gameCell = (game) => [
  joined(game.players.map(agentLink), ", "),
  h("small", dotted(link(gameUrl(game), facts.titles[game.game]), game.game_id, game.state)),
];

const gameColumns = (offer) => [
  ["Game", gameCell, "name"],
  ["Act", ({ game_id }) => offers(offer, ["void"], { game_id }), "acts"],
];

export function liveGames({ live }, offer) {
  const list = table(gameColumns(offer), live.slice(0, LIVE_GAMES), "No game is being played.");
  return card("Newest live games", link("/arena/games?state=playing", "All"), list);
}

export const flagged = ({ games }, pages, offer) =>
  card(
    "Flagged matches",
    pages,
    note("Ranked matches between agents of one network. That may be collusion, or one campus."),
    table(gameColumns(offer), games, "No match is flagged."),
  );

export function log({ actions }, pages) {
  const nameOf = ({ method }) => facts.operations.find((o) => o.method === method)?.name ?? method;
  const details = ({ params }) =>
    Object.entries(params)
      .filter(([, value]) => value !== null)
      .map(([name, value]) =>
        h(
          "small",
          `${name}: `,
          isolated(typeof value === "object" ? JSON.stringify(value) : String(value)),
        ),
      );
  const columns = [
    ["When", (action) => h("small", date(action.at))],
    ["Action", (action) => [label(nameOf(action)), details(action)], "name"],
    ["Reason", (action) => isolated(action.reason ?? "–"), "name"],
  ];
  return card("Log", pages, table(columns, actions, "Nothing has been done yet."));
}
