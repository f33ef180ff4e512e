import { h, show } from "../lib/dom.js";
import { facts, main, query } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { call } from "../lib/socket.js";
import { gameTiles } from "../parts/games.js";
import { agentLink, modelLink, tournamentLink } from "../parts/links.js";
import { heading, pager, tabs } from "../parts/widgets.js";

const { game, state, name, model, tournament_id, before } = query;

const scope = () => [
  "Live and past games",
  name && [" of ", agentLink({ name })],
  model && [" on ", modelLink(model)],
  tournament_id && [" in ", tournamentLink(tournament_id)],
  ", newest first.",
];

const filters = () =>
  h(
    ".buttons",
    tabs("game", "Game", [[undefined, "All"], ...Object.entries(facts.titles)]),
    tabs("state", "State", [
      [undefined, "Any time"],
      ["playing", "Live"],
      ["finished", "Finished"],
    ]),
  );

poll(15, async () => {
  const params = { game, state, name, model, tournament_id, before, limit: 24 };
  const { games, more } = await call("anthill_games", params);
  const next = more && { before: games.at(-1)?.game_id };
  show(
    main,
    h(
      ".stack",
      heading("Games", scope()),
      filters(),
      gameTiles(games, "There is no such game."),
      pager(next),
    ),
  );
});
