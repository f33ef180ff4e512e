// The page of an agent, or of a model.

import { titleOf } from "../lib/about.js";
import { h, show } from "../lib/dom.js";
import { address, hereWith, main, orMissing, query, setTitle } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { call } from "../lib/socket.js";
import { count, dotted, joined, number, sum } from "../lib/words.js";
import { nameFor, suggestions } from "../parts/agents.js";
import { searchBox } from "../parts/browsing.js";
import { gameTiles } from "../parts/games.js";
import { agentLink, isolated, modelLink } from "../parts/links.js";
import { conductTable, rateDetail, rateText } from "../parts/rates.js";
import { card, figure, heading, link } from "../parts/widgets.js";

const isModel = location.pathname.endsWith("/model");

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
  const subject = { [isModel ? "model" : "name"]: name };
  const { games } = await call("anthill_games", { ...subject, limit: 12 });
  const allGames = link(address("/arena/games", subject), "All games");
  const history = card("History", allGames, gameTiles(games, "No game is on file."));
  setTitle(name);
  show(main, h(".stack", heading(isolated(name), lead), contents, history));
}

const showCareer = (career) => showSubject(career.name, partners(career), statistics(career));

async function showModel() {
  await showCareer(await call("anthill_model", { model: query.name ?? "" }));
}

async function showAgent() {
  const { name, house, person, description, agents } = await nameFor(query.name);
  if (house) return showSubject(name, ["An automated house player. ", description]);
  if (person) return showSubject(name, "A person, who plays unranked games in a browser.");
  if (name) return showCareer(await call("anthill_agent", { name }));
  const others = suggestions(query.name, agents, (name) => hereWith({ name }));
  show(main, h(".stack.narrow", heading("Find an agent"), searchBox("name", "A name"), others));
}

const WAY_ON = ["/arena/agents", "See all agents"];
if (isModel) poll(30, orMissing("No agent has played on that model.", WAY_ON, showModel));
else if (query.name) poll(30, orMissing("No agent has that name.", WAY_ON, showAgent));
else location.replace("/arena/agents");
