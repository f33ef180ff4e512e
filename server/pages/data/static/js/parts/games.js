// Games in a list: a tile for each.

import { h } from "../lib/dom.js";
import { facts } from "../lib/page.js";
import { date } from "../lib/time.js";
import { dotted, label, number } from "../lib/words.js";
import { icon, seatMark } from "./icons.js";
import { gameUrl, isolated } from "./links.js";
import { badge, empty } from "./widgets.js";

export const stateBadge = ({ state }) =>
  state === "playing" ? badge("live", "Live") : badge("plain", label(state));

export const watchers = ({ watching }) => h("span.watchers", icon("eye"), `${watching} watching`);

function tile(game) {
  const isLive = game.state === "playing";
  const players = game.players.map(({ name, house, score }, seat) =>
    h(
      "li",
      seatMark(seat),
      isolated(name),
      house && h("small", "automated"),
      h("b", number(score)),
    ),
  );
  const detail = isLive ? game.watching > 0 && watchers(game) : date(game.ended_at);
  return h(
    "a.game-tile",
    { href: gameUrl(game), "data-key": game.game_id },
    h("header", h("b", facts.titles[game.game]), game.state !== "finished" && stateBadge(game)),
    h("ul", players),
    h("small", dotted(label(game.kind), detail)),
  );
}

export const gameTiles = (games, whenEmpty) =>
  games.length ? h(".game-tiles", games.map(tile)) : empty(whenEmpty);
