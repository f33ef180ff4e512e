import { h, show } from "../lib/dom.js";
import { main, orMissing } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { call } from "../lib/socket.js";
import { before, cursorPager } from "../parts/browsing.js";
import { tournamentTable } from "../parts/tournaments.js";
import { heading } from "../parts/widgets.js";

async function refresh() {
  const { tournaments, more } = await call("anthill_tournaments", { before, limit: 25 });
  const none = before ? "There is no earlier tournament." : "There has been no tournament yet.";
  show(
    main,
    h(
      ".stack.narrow",
      heading("Tournaments", "Champions are decided automatically, and listed for good."),
      h(".card", tournamentTable(tournaments, none)),
      cursorPager(tournaments.at(-1)?.tournament_id, more),
    ),
  );
}

const WAY_ON = ["/arena/tournaments", "See all tournaments"];
poll(30, orMissing("There is no such page of tournaments.", WAY_ON, refresh));
