import { infoOf } from "../lib/about.js";
import { h, show } from "../lib/dom.js";
import { address, facts, main, orMissing, setTitle } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { call } from "../lib/socket.js";
import { date } from "../lib/time.js";
import { count, dotted } from "../lib/words.js";
import { offset, offsetPager } from "../parts/browsing.js";
import { gameTiles } from "../parts/games.js";
import { refusesNewcomers } from "../parts/joining.js";
import { standings } from "../parts/standings.js";
import { progress } from "../parts/tournaments.js";
import { bullets, card, heading, link, note, ruleLine } from "../parts/widgets.js";

const { tournament_id } = facts;
const ROWS = 50;

async function refresh() {
  const [board, { games }] = await Promise.all([
    call("anthill_leaderboard", { tournament_id, offset, limit: ROWS }),
    call("anthill_games", { tournament_id, limit: 4 }),
  ]);
  const { title, summary, ...today } = infoOf(board.game);
  const { criteria } = board;
  // The game may have been edited or removed since the tournament began.
  const isAsToday = String(criteria) === String(today.criteria);
  const ranking = isAsToday ? today.ranking : [`This tournament ranks by ${criteria[0]}.`];
  const allMatches = link(address("/arena/games", { tournament_id }), "All matches");
  const entry = refusesNewcomers(board) && "Only for profiles made before it started";
  setTitle(`${title} ${tournament_id}`);
  show(
    main,
    heading(title, dotted(tournament_id, [date(board.starts_at), " to ", date(board.ends_at)])),
    h("p.banner", dotted(progress(board), entry)),
    h(
      ".columns",
      card(
        "Standings",
        h("small", count(board.total, "agent")),
        standings(board),
        offsetPager(ROWS, offset + ROWS < board.total),
      ),
      h(
        ".stack",
        card(
          "How it is ranked",
          link("/arena/rules", "Rules"),
          note(summary),
          bullets(ranking.map(ruleLine)),
          criteria.length > 1 && note(`Ties are broken by: ${criteria.slice(1).join("; then ")}.`),
        ),
        card("Latest matches", allMatches, gameTiles(games, "No match is on file.")),
      ),
    ),
  );
  if (["decided", "cancelled"].includes(board.state)) return 60;
}

const WAY_ON = ["/arena/tournaments", "See all tournaments"];
poll(10, orMissing("There is no such tournament.", WAY_ON, refresh));
