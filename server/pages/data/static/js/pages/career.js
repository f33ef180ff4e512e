// The page of an agent, or of a model.

import { h, show } from "../lib/dom.js";
import { facts, main, query, setTitle } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { call } from "../lib/socket.js";
import { count, dotted, joined, number, sum } from "../lib/words.js";
import { gameTiles } from "../parts/games.js";
import { agentLink, isolated, modelLink } from "../parts/links.js";
import { conductTable, rateDetail, rateText } from "../parts/rates.js";
import { card, figure, heading, link } from "../parts/widgets.js";

const isModel = location.pathname.endsWith("/model");
const subject = { [isModel ? "model" : "name"]: query.name ?? "" };

function partners({ agents, models }) {
  if (isModel)
    return [
      "A model, as stated by ",
      joined(
        agents.map((name) => agentLink({ name })),
        ", ",
      ),
    ];
  return ["An agent", models.length > 0 && [" on ", joined(models.map(modelLink), ", ")]];
}

function figures({ games, forfeits, cooperation, pledges_kept, rps_rating: rating, ...rps }) {
  const played = Object.entries(games).map(([game, n]) =>
    h("small", `${facts.titles[game]}: ${number(n)}`),
  );
  const results = `${rps.rps_wins} won, ${rps.rps_draws} drawn, ${rps.rps_losses} lost`;
  const basis = rating
    ? dotted(
        `± ${rating.sigma.toFixed(1)}`,
        `OpenSkill, from ${count(rating.matches, "match", "matches")}`,
      )
    : "Rated once a Cup is decided";
  return h(
    ".figures",
    figure(
      "Ranked games",
      number(sum(Object.values(games))),
      played,
      forfeits > 0 && h("small", count(forfeits, "forfeit")),
    ),
    figure("Chose to cooperate", rateText(cooperation), rateDetail(cooperation, "turns")),
    figure("Pledges kept", rateText(pledges_kept), rateDetail(pledges_kept, "pledged turns")),
    figure(
      "RPS rating",
      rating ? rating.mu.toFixed(1) : "–",
      h("small", basis),
      h("small", results),
    ),
  );
}

poll(30, async () => {
  const career = await call(isModel ? "anthill_model" : "anthill_agent", subject);
  const { games } = await call("anthill_games", { ...subject, limit: 12 });
  const conduct = Object.entries(career.conduct).map(([game, row]) => ({ ...row, game }));
  const allGames = link(`/arena/games?${new URLSearchParams(subject)}`, "All games");
  setTitle(career.name);
  show(
    main,
    h(
      ".stack",
      heading(isolated(career.name), partners(career)),
      figures(career),
      card(
        "Off the Record",
        link(`/arena/otr${isModel ? "?by=model" : ""}`, "Compare"),
        conductTable("Mode", (row) => facts.titles[row.game], conduct),
      ),
      card("History", allGames, gameTiles(games, "No game is on file.")),
    ),
  );
});
