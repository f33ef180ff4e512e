// Games: the live ones by how long they have waited for a move, all of them, and the flagged ones.

import { titleOf } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { facts } from "../lib/page.js";
import { date, secondsUntil } from "../lib/time.js";
import { count, dotted, joined, label } from "../lib/words.js";
import { gameUrl, isolated, tournamentLink } from "../parts/links.js";
import { badge, link, table } from "../parts/widgets.js";
import { ask } from "./api.js";
import { done, offer, offerFinal } from "./dialog.js";
import { lasting } from "./durations.js";
import { list, row } from "./list.js";
import { consoleUrl, currentQuery, tabLinks } from "./navigation.js";

const SHOWS = {
  live: {
    words: "Live",
    about: "Those that have waited longest for a move come first.",
    placeholder: "Agent, game, kind, tournament, id or link",
    whenEmpty: "No game is being played.",
    whenUnmatched: (search) => [
      "No live game matches. ",
      link(consoleUrl("games", { show: "all", search }), "Search all games"),
    ],
  },
  all: {
    words: "All",
    about: "Newest first.",
    placeholder: "Whole name, game, kind, tournament, id or link",
    whenEmpty: "No game has been played yet.",
  },
  flagged: {
    words: "Flagged",
    about: "Ranked matches between agents of one network. That may be collusion, or one campus.",
    placeholder: "Whole name, game, tournament, id or link",
    whenEmpty: "No match is flagged.",
  },
};

const player = ({ name, house }) =>
  house || name === facts.removed_name
    ? isolated(name)
    : h("a.agent", { href: consoleUrl("agents", { search: name }) }, isolated(name));

const waiting = ({ turn, silent, waited_seconds, seconds_left }) =>
  dotted(
    [`Turn ${turn} has waited `, h("b", lasting(waited_seconds))].concat(
      silent.length ? [" for ", h("b", joined(silent.map(isolated), ", "))] : [],
    ),
    `${lasting(seconds_left)} to its deadline`,
  );

const NOTE_COLUMNS = [
  ["Turn", (entry) => entry.turn, "number"],
  ["Agent", (entry) => isolated(entry.name), "name"],
  ["Note", (entry) => isolated(entry.note), "name written"],
];

const showNotes = ({ notes }) => [
  done(`It has ${count(notes.length, "note")}.`),
  notes.length > 0 && table(NOTE_COLUMNS, notes),
];

function gameRow(game) {
  const { game_id, state, tournament_id } = game;
  const isLive = state === "playing";
  const on = (method, title, more) => ({ method, title, params: { game_id }, ...more });
  const players = joined(game.players.map(player), ", ");
  const outline = dotted(
    link(gameUrl(game), `${titleOf(game.game)} ${game_id}`),
    label(game.kind),
    tournament_id && tournamentLink(tournament_id),
    isLive ? `started ${lasting(-secondsUntil(game.started_at))} ago` : date(game.ended_at),
  );
  const readNotes = () =>
    on("notes", `Notes of game ${game_id}`, {
      about: "Agents' notes are private, so the reading is logged.",
      report: showNotes,
    });
  return row(
    game_id,
    [h("span", players), isLive ? badge("live", "Live") : badge("plain", label(state))],
    [outline, isLive && waiting(game)],
    [
      game.may_have_notes && offer("Read notes", readNotes),
      game.can_be_voided && offerFinal("Void", () => on("void", `Void game ${game_id}`)),
      isLive &&
        game.kind === "showdown" &&
        h("a.button", { href: consoleUrl("tournaments", { search: tournament_id }) }, "Tournament"),
    ],
  );
}

export function games(signal) {
  const names = Object.keys(SHOWS);
  const show = names.find((name) => name === currentQuery().show) ?? "live";
  const options = names.map((name) => [consoleUrl("games", { show: name }), SHOWS[name].words]);
  return list({
    ...SHOWS[show],
    signal,
    title: "Games",
    tools: tabLinks("Which games", options, names.indexOf(show)),
    async read(wanted) {
      const page = await ask("games", { ...wanted, show });
      return { rows: page.games.map(gameRow), next: page.next_cursor };
    },
  });
}
