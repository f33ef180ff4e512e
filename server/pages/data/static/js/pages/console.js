import { agents } from "../console/agents.js";
import { ask, isUnlocked, keepFresh, lock, Outage, unlock } from "../console/api.js";
import { button, describe, offer } from "../console/dialog.js";
import { lasting } from "../console/durations.js";
import { games } from "../console/games.js";
import { health, liveGames } from "../console/health.js";
import { log } from "../console/log.js";
import { consoleUrl, currentQuery, navigate, tabLinks } from "../console/navigation.js";
import { text } from "../console/questions.js";
import { tournaments } from "../console/tournaments.js";
import { h, show } from "../lib/dom.js";
import { main, setTitle } from "../lib/page.js";
import { count, dotted, label, number } from "../lib/words.js";
import { badge } from "../parts/widgets.js";

const LISTS = { tournaments, games, agents, log };
const VIEWS = [...Object.keys(LISTS), "server"];

function askForKey() {
  const key = text("key", "Operator's key", {
    type: "password",
    required: true,
    hint: "It is in operator.key in the data folder. This tab keeps it until you lock the console.",
  });
  const problem = h("p.problem", { role: "alert" });
  function onsubmit(event) {
    event.preventDefault();
    unlock(key.read()).then(openConsole, (error) => {
      const isWrong = error.reason === "unauthorized";
      problem.textContent = isWrong ? "That is not this arena's operator key." : describe(error);
    });
  }
  const submit = h("button.primary", "Unlock");
  main.replaceChildren(
    h("form.card.login", { onsubmit }, h("h1", "Console"), key.node, problem, submit),
  );
  main.querySelector("input").focus();
}

const pausing = () => ({
  method: "pause",
  title: "Pause play",
  about: "Every deadline stops, and joins and moves are refused until you resume.",
});
const resuming = () => ({
  method: "pause",
  params: { paused: false },
  title: "Resume play",
  about: "Every deadline runs on from where it stopped.",
});

const header = (state, words, action) => [
  h("h1", "Console"),
  h("span", { role: "status" }, state),
  h("small", words),
  h(".buttons", action, button("Lock", lock)),
];

const headerWhileUp = (stats) =>
  header(
    stats.paused ? badge("accent", "Paused") : badge("good", "Serving"),
    dotted(
      count(liveGames(stats), "live game"),
      `${number(stats.waiting)} waiting`,
      `up ${lasting(stats.uptime_seconds)}`,
    ),
    stats.paused ? offer("Resume", resuming, "primary") : offer("Pause", pausing),
  );

const headerWhileDown = ({ message }) =>
  header(badge("bad", "Down"), `${message} What you see below is old.`);

function openConsole() {
  const [top, tabs, contents] = [h("header.toolbar"), h(".views"), h("")];
  const options = VIEWS.map((name) => [consoleUrl(name), label(name)]);
  const figures = h(".stack");
  main.replaceChildren(h(".stack.console", top, tabs, contents));
  const refresh = keepFresh(1, async () => {
    try {
      const stats = await ask("stats");
      show(top, headerWhileUp(stats));
      if (figures.isConnected) show(figures, health(stats));
      contents.classList.remove("stale");
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      show(top, headerWhileDown(error));
      contents.classList.add("stale");
    }
  });
  navigate((signal) => {
    const view = VIEWS.find((name) => name === currentQuery().view) ?? VIEWS[0];
    show(tabs, tabLinks("Console", options, VIEWS.indexOf(view)));
    contents.replaceChildren(LISTS[view]?.(signal) ?? figures);
    setTitle(`${label(view)} · Console`);
    refresh();
  });
}

if (isUnlocked()) openConsole();
else askForKey();
