import { openOperation } from "../console/dialog.js";
import { gauges, pressures } from "../console/health.js";
import { actions, flagged, liveGames, log, tournaments } from "../console/subjects.js";
import { h, show } from "../lib/dom.js";
import { readLobby } from "../lib/lobby.js";
import { facts, main } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { call, Refusal } from "../lib/socket.js";
import { duration } from "../lib/time.js";
import { label } from "../lib/words.js";
import { icon } from "../parts/icons.js";
import { badge, note } from "../parts/widgets.js";

// The key lasts as long as the tab does.
const KEY = "operator key";
const ROWS = 8;

const send = (method, params) => call(method, { ...params, key: sessionStorage.getItem(KEY) });

function lock() {
  sessionStorage.removeItem(KEY);
  location.reload();
}

function askForKey() {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  const problem = h("p.problem", { role: "alert" });
  async function onsubmit(event) {
    event.preventDefault();
    const key = input.value.trim();
    try {
      await call("anthill_ops_stats", { key });
    } catch (error) {
      problem.textContent = error.message;
      return;
    }
    sessionStorage.setItem(KEY, key);
    openConsole();
  }
  const where = note(
    "It is in ",
    h("code", "operator.key"),
    " in the data folder. This tab keeps it until you lock the console.",
  );
  const question = h(".question", h("label", "Operator's key", input), where);
  main.replaceChildren(
    h(
      "form.card.login",
      { onsubmit },
      h("h1", "Console"),
      question,
      problem,
      h("button.primary", "Unlock"),
    ),
  );
  input.focus();
}

function offer(name, given = {}, words = label(name)) {
  const operation = facts.operations.find((candidate) => candidate.name === name);
  const act = (method, params) =>
    send(method, params).finally(() => refreshers.forEach((refresh) => refresh()));
  const onclick = () => openOperation(operation, given, act);
  return h(
    "button",
    { title: operation.description, onclick },
    operation.effect === "irreversible" && icon("warning"),
    words,
  );
}

const header = ({ paused, uptime_seconds }) => [
  h("h1", "Console"),
  paused ? badge("bad", "Paused") : badge("good", "Serving"),
  h("small", `up ${duration(uptime_seconds)}`),
  h(
    ".buttons",
    paused && offer("pause", { paused: false }, "Resume"),
    h("button", { onclick: lock }, "Lock"),
  ),
];

/** Keep a list that pages by `before` in `slot`. `cursor` finds the next page's in a result. */
function keepPaged(slot, method, cursor, draw) {
  let before;
  const turn = (words, to) => h("button", { onclick: () => ((before = to), refresh()) }, words);
  const refresh = poll(5, async () => {
    const page = await send(method, { before, limit: ROWS });
    const pages = h(
      ".buttons",
      before !== undefined && turn("Newest"),
      page.more && turn("Older", cursor(page)),
    );
    show(slot, draw(page, pages));
  });
  return refresh;
}

let refreshers = [];

function openConsole() {
  const [top, figures, tables] = [h("header.toolbar"), h(""), h(".panels")];
  const [current, live, flags, done] = Array.from({ length: 4 }, () => h(""));
  const halves = h(
    ".columns.even",
    h(".stack", actions(offer), flags, done),
    h(".stack", current, tables, live),
  );
  main.replaceChildren(h(".stack.console", top, figures, halves));
  refreshers = [
    poll(1, async () => {
      const stats = await send("anthill_ops_stats");
      show(top, header(stats));
      show(figures, gauges(stats));
      show(tables, pressures(stats));
    }),
    poll(3, async () => {
      const lobby = await readLobby();
      show(current, tournaments(lobby, offer));
      show(live, liveGames(lobby, offer));
    }),
    keepPaged(
      flags,
      "anthill_ops_flagged",
      (page) => page.games.at(-1).game_id,
      (page, pages) => flagged(page, pages, offer),
    ),
    keepPaged(done, "anthill_ops_log", (page) => page.actions.at(-1).number, log),
  ];
}

// The key was replaced while the console was open.
addEventListener("unhandledrejection", ({ reason }) => {
  if (reason instanceof Refusal && reason.reason === "unauthorized") lock();
});

if (sessionStorage.getItem(KEY)) openConsole();
else askForKey();
