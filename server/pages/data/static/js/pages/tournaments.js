import { h, show } from "../lib/dom.js";
import { main, query } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { call } from "../lib/socket.js";
import { readLobby } from "../lib/lobby.js";
import { tournamentTable } from "../parts/tournaments.js";
import { heading, pager } from "../parts/widgets.js";

await readLobby();
poll(30, async () => {
  const { tournaments, more } = await call("anthill_tournaments", {
    before: query.before,
    limit: 25,
  });
  show(
    main,
    h(
      ".stack.narrow",
      heading("Tournaments", "Champions are decided automatically, and listed for good."),
      h(".card", tournamentTable(tournaments, "There has been no tournament yet.")),
      pager(more && { before: tournaments.at(-1).tournament_id }),
    ),
  );
});
