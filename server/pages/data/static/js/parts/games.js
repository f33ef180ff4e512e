// Games in a list: a tile for each.

import { titleOf } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { date } from "../lib/time.js";
import { dotted, label, number } from "../lib/words.js";
import { icon, seatMark } from "./icons.js";
import { gameUrl, isolated } from "./links.js";
import { badge, empty } from "./widgets.js";

const MOST_ROWS = 5;

export const stateBadge = ({ state }) =>
  state === "playing" ? badge("live", "Live") : badge("plain", label(state));

export const watchers = ({ watching }) => h("span.watchers", icon("eye"), `${watching} watching`);

/** The seats with the highest score, unless all are level. */
export function topScorers({ players }) {
  const best = Math.max(...players.map(({ score }) => score));
  const top = players.flatMap(({ score }, seat) => (score === best ? seat : []));
  return top.length < players.length ? top : [];
}

/** How the game ended for one seat. After a forfeit, the scores alone would mislead. */
export function outcomeBadge(game, seat) {
  const { winner, players, state } = game;
  if (seat === winner) return badge("good", icon("trophy"), "Winner");
  if (players[seat].resigned_in) return badge("bad", "Resigned");
  if (players[seat].forfeited) return badge("bad", "Forfeited");
  const isTop = state === "finished" && winner === undefined && topScorers(game).includes(seat);
  return isTop && badge("good", "Top score");
}

/** The seats that a tile has room for. Those of people come first, then agents, then by score. */
function seatsOnTile({ players }) {
  const seats = players.map((player, seat) => ({ ...player, seat }));
  if (seats.length <= MOST_ROWS) return seats;
  const order = (a, b) => !a.person - !b.person || a.house - b.house || b.score - a.score;
  return seats.toSorted(order).slice(0, MOST_ROWS - 1);
}

function tile(game) {
  const isLive = game.state === "playing";
  const shown = seatsOnTile(game);
  const others = game.players.length - shown.length;
  const players = shown.map(({ name, house, person, score, seat }) =>
    h(
      "li",
      seatMark(seat),
      isolated(name),
      house && h("small", "automated"),
      person && h("small", "person"),
      outcomeBadge(game, seat),
      h("b", number(score)),
    ),
  );
  const detail = isLive ? game.watching > 0 && watchers(game) : date(game.ended_at);
  return h(
    "a.game-tile",
    { href: gameUrl(game), "data-key": game.game_id },
    h("header", h("b", titleOf(game.game)), game.state !== "finished" && stateBadge(game)),
    h("ul", players, others > 0 && h("li", h("small", `and ${others} more`))),
    h("small", dotted(label(game.kind), detail)),
  );
}

export const gameTiles = (games, whenEmpty) =>
  games.length ? h(".game-tiles", games.map(tile)) : empty(whenEmpty);
