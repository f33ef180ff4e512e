import { about } from "../lib/about.js";
import { h, show } from "../lib/dom.js";
import { hereWith, main, orMissing, query } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { call } from "../lib/socket.js";
import { lookUp, suggestions } from "../parts/agents.js";
import { before, cursorPager, filter, searchBox } from "../parts/browsing.js";
import { gameTiles } from "../parts/games.js";
import { agentLink, modelLink, tournamentLink } from "../parts/links.js";
import { heading } from "../parts/widgets.js";

const { model, tournament_id } = query;
const found = query.name && (await lookUp("agent", query.name));
const name = found?.name ?? query.name;
const game = filter("game", "Game", [
  [undefined, "All"],
  ...about.games.map(({ name, title }) => [name, title]),
]);
const state = filter("state", "State", [
  [undefined, "Any state"],
  ["playing", "Live"],
  ["finished", "Finished"],
  ["cancelled", "Cancelled"],
  ["voided", "Voided"],
]);

const scope = () => [
  "Live and past games",
  name && [" of ", agentLink({ name })],
  model && [" on ", modelLink(model)],
  tournament_id && [" in ", tournamentLink(tournament_id)],
  ", newest first.",
];

async function refresh() {
  const filters = { game: game.value, state: state.value, name, model, tournament_id };
  const { games, more } = await call("anthill_games", { ...filters, before, limit: 24 });
  const isUnknown = found && !found.name;
  const hrefOf = (name) => hereWith({ name, before: undefined });
  const others = () => suggestions("agent", name, found.matches, hrefOf);
  show(
    main,
    h(
      ".stack",
      heading("Games", scope()),
      h(".buttons", game.tabs(), state.tabs(), searchBox("name", "An agent's name")),
      isUnknown ? others() : gameTiles(games, "No game matches."),
      cursorPager(games.at(-1)?.game_id, more),
    ),
  );
}

const UNKNOWN = "This address names a tournament, an agent or a page of games that does not exist.";
poll(15, orMissing(UNKNOWN, ["/arena/games", "See all games"], refresh));
