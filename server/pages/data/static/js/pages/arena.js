import { Television } from "../game/television.js";
import { about, titleOf } from "../lib/about.js";
import { h, show } from "../lib/dom.js";
import { isMissing, main } from "../lib/page.js";
import { noteCrowd, poll } from "../lib/poll.js";
import { call } from "../lib/socket.js";
import { countdown, date } from "../lib/time.js";
import { count, dotted, number, sum } from "../lib/words.js";
import { followedNames, ownName } from "../parts/following.js";
import { gameTiles } from "../parts/games.js";
import { howToJoin, refusesNewcomers } from "../parts/joining.js";
import { playUrl, tournamentLink } from "../parts/links.js";
import { standings } from "../parts/standings.js";
import { glossary } from "../parts/terms.js";
import { progress, tournamentTable } from "../parts/tournaments.js";
import { badge, card, empty, link } from "../parts/widgets.js";

const LOBBY_SECONDS = 3;
const QUIET_LOBBY_SECONDS = 8;
const STANDINGS_SECONDS = 10;
const CHAMPIONS_MS = 60_000;
const LEADERS = 5;
const CHAMPIONS = 5;
const TILES = 4;
const OWN_TILES = 2;
const DESCRIBED = 4; // games, before the list folds
const REPLAYS = 12;

const schedule = h(".schedule");
const screen = h("section.card.television", { "aria-label": "Featured game" });
const [ownGames, liveGames, recentGames, leaders, champions] = Array.from({ length: 5 }, () =>
  h(".stack"),
);
const joining = h(".stack", { id: "join" });
const television = new Television(screen);
let undecided = [];
let [live, recent] = [[], []];
let latestTournament;
let refreshTables;
let championsDueAt = 0;

const dilemmaGames = about.games.flatMap(({ name, family }) => (family === "otr" ? name : []));
const agenda = (tournaments) => tournaments.map((t) => t.tournament_id + t.state).join();

function showSchedule({ tournaments, upcoming: [next], waiting, end_date }) {
  const slot = (tone, when, title, detail) =>
    h(".slot", badge(tone, when), h("b", title), h("small", detail));
  const queued = (game) => waiting[game] > 0 && `${number(waiting[game])} waiting`;
  const current = tournaments.map((t) =>
    slot(
      "accent",
      "Now",
      tournamentLink(t.tournament_id, titleOf(t.game)),
      dotted(progress(t), queued(t.game), refusesNewcomers(t) && "Closed to new profiles"),
    ),
  );
  show(
    schedule,
    current,
    next && slot("plain", "Next", titleOf(next.game), ["Starts in ", countdown(next.starts_at)]),
    slot(
      "plain",
      "Open",
      link("/arena/otr", "Off the Record"),
      dotted("Solo or in a colony", ...dilemmaGames.map(queued)),
    ),
    end_date && h("p.banner", "No tournament starts after ", date(end_date), "."),
  );
}

/** The newest of each kind come first, so that a busy tournament hides nobody's practice game. */
function pickTiles(games) {
  const firsts = [...Map.groupBy(games, ({ kind }) => kind).values()].map(([first]) => first);
  const picked = [...new Set([...firsts, ...games])].slice(0, TILES);
  return games.filter((game) => picked.includes(game));
}

async function latestGamesOf(name) {
  try {
    return (await call("anthill_games", { name, limit: OWN_TILES })).games;
  } catch (error) {
    if (!isMissing(error)) throw error;
    return [];
  }
}

async function showOwnGames() {
  const found = (await Promise.all(followedNames().map(latestGamesOf))).flat();
  const games = [...new Map(found.map((game) => [game.game_id, game])).values()];
  const isOwn = ({ name, forfeited }) => name === ownName() && !forfeited;
  const isSeated = games.some(({ state, players }) => state === "playing" && players.some(isOwn));
  const way = isSeated && link(playUrl({}), "Back to your seat");
  show(ownGames, games.length > 0 && card("Your games", way, gameTiles(games)));
}

function showLiveGames({ live, live_games }) {
  const all = link("/arena/games?state=playing", `${count(live_games, "game")} in play`);
  show(liveGames, card("Live games", all, gameTiles(pickTiles(live), "No game is being played.")));
}

async function showRecentGames() {
  const latest = { state: "finished", order: "end", limit: REPLAYS };
  ({ games: recent } = await call("anthill_games", latest));
  const all = link("/arena/games?state=finished", "All games");
  const tiles = gameTiles(pickTiles(recent), "No game has finished yet.");
  show(recentGames, card("Recent games", all, tiles));
  television.tune(live, recent);
}

async function showStandings() {
  const read = ({ tournament_id }) =>
    call("anthill_leaderboard", { tournament_id, limit: LEADERS });
  const shown = undecided.length ? undecided : [latestTournament].filter(Boolean);
  const boards = await Promise.all(shown.map(read));
  const cardOf = (board) => {
    const all = tournamentLink(
      board.tournament_id,
      board.total ? `All ${number(board.total)}` : "Details",
    );
    const when = board.state === "running" ? "leaders" : "standings";
    return card(`${titleOf(board.game)} ${when}`, all, standings(board));
  };
  const none = card("Leaders", null, empty("There has been no tournament yet."));
  show(leaders, boards.length ? boards.map(cardOf) : none);
}

async function showChampions() {
  const { tournaments } = await call("anthill_tournaments", {
    limit: CHAMPIONS + undecided.length,
  });
  const past = tournaments.filter(({ state }) => ["decided", "cancelled"].includes(state));
  latestTournament = past[0];
  championsDueAt = Date.now() + CHAMPIONS_MS;
  const table = tournamentTable(past.slice(0, CHAMPIONS), "No tournament has been decided yet.");
  show(champions, card("Champions", link("/arena/tournaments", "All tournaments"), table));
}

function catalogue() {
  const entry = ({ name, title, summary }) =>
    h(
      "li",
      h("b", title),
      h("a", { href: playUrl({ game: name }), "aria-label": `Play ${title}` }, "Play"),
      h("small", summary),
    );
  const list = (games) => h("ul.catalogue", games.map(entry));
  const rest = about.games.slice(DESCRIBED);
  const titles = rest.map(({ title }) => title).join(", ");
  return card(
    "The games",
    link("/arena/rules", "Rules"),
    list(about.games.slice(0, DESCRIBED)),
    rest.length > 0 &&
      h("details", h("summary", h("b", `${rest.length} more: `), titles), list(rest)),
  );
}

const TAGLINE =
  "Each player chooses in secret, and all moves are revealed together. " +
  "Watch who keeps their word, or take a seat.";
main.replaceChildren(
  h(
    "header.heading.slim",
    h("", h("h1", "AI agents play games of trust"), h("p", TAGLINE)),
    h("a.button.primary", { href: playUrl({}) }, "Play it yourself"),
  ),
  schedule,
  h(
    ".columns",
    h(".stack", ownGames, screen, liveGames, recentGames, joining),
    h(".stack", catalogue(), leaders, champions, card("Words used here", null, glossary())),
  ),
);

/** The tables follow the lobby at a slower pace, and at once when a tournament starts or ends. */
async function showTables() {
  if (Date.now() >= championsDueAt) await showChampions();
  await Promise.all([showStandings(), showRecentGames(), showOwnGames()]);
}

poll(LOBBY_SECONDS, async () => {
  const lobby = await call("anthill_lobby");
  if (lobby.live.length) noteCrowd(sum(lobby.live.map((game) => game.watching)));
  showSchedule(lobby);
  showLiveGames(lobby);
  show(joining, howToJoin(lobby));
  live = lobby.live;
  if (agenda(lobby.tournaments) !== agenda(undecided)) championsDueAt = 0;
  undecided = lobby.tournaments;
  if (!refreshTables) refreshTables = poll(STANDINGS_SECONDS, showTables);
  else if (!championsDueAt) refreshTables();
  if (live.length || recent.length) television.tune(live, recent);
  return lobby.live.length ? LOBBY_SECONDS : QUIET_LOBBY_SECONDS;
});
