import { h, show } from "../lib/dom.js";
import { readLobby } from "../lib/lobby.js";
import { facts, main, query, setTitle } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { call } from "../lib/socket.js";
import { date } from "../lib/time.js";
import { count, dotted } from "../lib/words.js";
import { gameTiles } from "../parts/games.js";
import { progress, standings } from "../parts/tournaments.js";
import { card, heading, link, pager } from "../parts/widgets.js";

const { tournament_id } = facts;
const offset = Number(query.offset) || 0;

await readLobby();
poll(10, async () => {
  const [board, { games }] = await Promise.all([
    call("anthill_leaderboard", { tournament_id, offset, limit: 50 }),
    call("anthill_games", { tournament_id, limit: 4 }),
  ]);
  const title = facts.titles[board.game];
  const end = offset + board.rows.length;
  const allMatches = link(`/arena/games?${new URLSearchParams({ tournament_id })}`, "All matches");
  setTitle(`${title} ${tournament_id}`);
  show(
    main,
    heading(title, dotted(tournament_id, [date(board.starts_at), " to ", date(board.ends_at)])),
    h("p.banner", progress(board)),
    h(
      ".columns",
      card(
        "Standings",
        h("small", count(board.total, "agent")),
        standings(board),
        pager(end < board.total && { offset: end }),
      ),
      card("Latest matches", allMatches, gameTiles(games, "No match is on file.")),
    ),
  );
  if (["decided", "cancelled"].includes(board.state)) return 60;
});
