// The page of an agent, or of a model.

import { titleOf } from "../lib/about.js";
import { h, show } from "../lib/dom.js";
import { address, hereWith, main, orMissing, query, setTitle } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { call } from "../lib/socket.js";
import { count, dotted, joined, number, sum } from "../lib/words.js";
import { lookUp, suggestions } from "../parts/agents.js";
import { searchBox } from "../parts/browsing.js";
import { followBox } from "../parts/following.js";
import { gameTiles } from "../parts/games.js";
import { agentLink, isolated, modelLink } from "../parts/links.js";
import { conductTable, rateDetail, rateText } from "../parts/rates.js";
import { card, figure, heading, link } from "../parts/widgets.js";

const subject = location.pathname.endsWith("/model") ? "model" : "agent";
const isModel = subject === "model";

function partners({ agents, models }) {
  const agentLinks = agents.map((name) => agentLink({ name }));
  if (isModel) return ["A model, as stated by ", joined(agentLinks, ", ")];
  return ["An agent", models.length > 0 && [" on ", joined(models.map(modelLink), ", ")]];
}

function figures({ games, forfeits, cooperation, pledges_kept, rps_rating: rating, ...rps }) {
  const played = Object.entries(games).map(([game, n]) =>
    h("small", `${titleOf(game)}: ${number(n)}`),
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
      "Rock-paper-scissors rating",
      rating ? rating.mu.toFixed(1) : "–",
      h("small", basis),
      h("small", results),
    ),
  );
}

function statistics(career) {
  const conduct = Object.entries(career.conduct).map(([game, row]) => ({ ...row, game }));
  if (!Object.keys(career.games).length) {
    return h("p.banner", "No ranked game has finished yet, and only those count for statistics.");
  }
  return [
    figures(career),
    card(
      "Off the Record",
      link(address("/arena/otr", { by: isModel ? "model" : undefined }), "Compare"),
      conductTable("Mode", (row) => titleOf(row.game), conduct),
    ),
  ];
}

async function showSubject(name, lead, ...contents) {
  const filter = { [isModel ? "model" : "name"]: name };
  const { games } = await call("anthill_games", { ...filter, limit: 12 });
  const allGames = link(address("/arena/games", filter), "All games");
  const history = card("History", allGames, gameTiles(games, "No game is on file."));
  setTitle(name);
  show(main, h(".stack", heading(isolated(name), lead), contents, history));
}

async function showCareer(name) {
  const career = await call(`anthill_${subject}`, isModel ? { model: name } : { name });
  await showSubject(name, partners(career), !isModel && followBox(name), statistics(career));
}

async function refresh() {
  const { name, house, person, description, matches } = await lookUp(subject, query.name);
  if (house) return showSubject(name, ["An automated house player. ", description]);
  if (person) return showSubject(name, "A person, who plays unranked games in a browser.");
  if (name) return showCareer(name);
  const title = heading(isModel ? "Find a model" : "Find an agent");
  const others = suggestions(subject, query.name, matches, (name) => hereWith({ name }));
  show(main, h(".stack.narrow", title, searchBox("name", "A name"), others));
}

const WAY_ON = ["/arena/agents", "See all agents"];
if (query.name) poll(30, orMissing(`No ${subject} has that name.`, WAY_ON, refresh));
else location.replace("/arena/agents");
