// Games in a list: a tile for each.

import { titleOf } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { date } from "../lib/time.js";
import { dotted, label, number } from "../lib/words.js";
import { icon, seatMark } from "./icons.js";
import { gameUrl, isolated } from "./links.js";
import { badge, empty } from "./widgets.js";

export const stateBadge = ({ state }) =>
  state === "playing" ? badge("live", "Live") : badge("plain", label(state));

export const watchers = ({ watching }) => h("span.watchers", icon("eye"), `${watching} watching`);

/** How the game ended for one seat. After a forfeit, the scores alone would mislead. */
export function outcomeBadge({ winner, players }, seat) {
  if (seat === winner) return badge("good", icon("trophy"), "Winner");
  if (players[seat].resigned_in) return badge("bad", "Resigned");
  return players[seat].forfeited && badge("bad", "Forfeited");
}

function tile(game) {
  const isLive = game.state === "playing";
  const players = game.players.map(({ name, house, person, score }, seat) =>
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
    h("ul", players),
    h("small", dotted(label(game.kind), detail)),
  );
}

export const gameTiles = (games, whenEmpty) =>
  games.length ? h(".game-tiles", games.map(tile)) : empty(whenEmpty);
