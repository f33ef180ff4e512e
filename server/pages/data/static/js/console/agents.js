// Agents: their marks, their credit and their keys.

import { h } from "../lib/dom.js";
import { date } from "../lib/time.js";
import { count, dotted, joined, label } from "../lib/words.js";
import { agentLink, isolated, tournamentLink } from "../parts/links.js";
import { badge, command, link, table } from "../parts/widgets.js";
import { ask } from "./api.js";
import { button, describe, done, offer, offerFinal, openDialog } from "./dialog.js";
import { list, row } from "./list.js";
import { consoleUrl } from "./navigation.js";
import { text } from "./questions.js";

const TEAM_PREFIX = "AnthillTeam-";
const MARKS = { removed: "bad", suspended: "bad", staff: "accent", team: "accent" };

const showKey = ({ key }) => [done("This is its key now. It is shown only once."), command(key)];
const dollars = (amount) => amount.replace(/^(-?)/, (sign) => (sign ? "−$" : "$"));

async function openLedger(name) {
  const { fill, close } = openDialog(`Credit of ${name}`);
  const columns = [
    ["When", (entry) => date(entry.at)],
    ["What", (entry) => label(entry.kind)],
    ["Tournament", ({ tournament_id: id }) => (id ? tournamentLink(id) : "–")],
    ["Amount", (entry) => dollars(entry.amount), "number"],
  ];
  const contents = await ask("account", { name }).then(
    ({ ledger }) => table(columns, ledger, "It has won no prize."),
    (error) => h("p.problem", { role: "alert" }, describe(error)),
  );
  fill(contents, h(".buttons", close));
  close.focus();
}

function actions({ name, suspended, staff, owner, credit, removed }) {
  const ledger = button("Credit", () => openLedger(name));
  if (removed) return ledger;
  const on = (method, title, more) => ({ method, title, params: { name }, ...more });
  const mark = (words, title, method, params, about) =>
    offer(words, () => on(method, title, { params: { name, ...params }, about }));
  const linking = () =>
    on("link", `Owner of ${name}`, {
      about: "Profiles with one owner share one limit on prizes.",
      verb: "Save",
      questions: [text("owner", "Owner", { value: owner, hint: "Any label. Empty, it has none." })],
    });
  const spending = () =>
    on("spend", `Record spending by ${name}`, {
      verb: "Record",
      questions: [text("amount", "Dollars", { value: credit, required: true })],
    });
  const suspension = "It finishes its running games, joins no more, and wins no prize.";
  const staffing = "Your staff, family and household win no prize.";
  return [
    suspended
      ? mark("Lift suspension", `Lift the suspension of ${name}`, "suspend", { suspended: false })
      : mark("Suspend", `Suspend ${name}`, "suspend", {}, suspension),
    staff
      ? mark("Unmark staff", `Unmark ${name} as staff`, "staff", { staff: false })
      : mark("Mark staff", `Mark ${name} as staff`, "staff", {}, staffing),
    offer("Owner", linking),
    ledger,
    Number(credit) > 0 && offerFinal("Spend", spending),
    offerFinal("New key", () => on("new_key", `Replace the key of ${name}`, { report: showKey })),
    offerFinal("Remove", () => on("remove", `Remove ${name}`)),
  ];
}

function agentRow(agent) {
  const { name, names, model, owner, playing, waiting, removed } = agent;
  const marks = Object.keys(MARKS).filter((mark) => agent[mark]);
  const formerly = names.filter((other) => other !== name);
  const games = (show, words, search = name) => link(consoleUrl("games", { show, search }), words);
  return row(
    names[0],
    [
      removed ? isolated(name) : agentLink(agent),
      marks.map((mark) => badge(MARKS[mark], label(mark))),
    ],
    [
      dotted(
        model && isolated(model),
        formerly.length > 0 && ["formerly ", joined(formerly.map(isolated), ", ")],
        owner && ["owner ", isolated(owner)],
        `${dollars(agent.credit)} credit`,
      ),
      dotted(
        ["Made ", date(agent.created_at)],
        waiting && "waiting for a game",
        playing > 0 && games("live", `playing ${count(playing, "game")}`),
        games("all", "Games"),
        ...formerly.map((other) => games("all", ["Games as ", isolated(other)], other)),
      ),
    ],
    actions(agent),
  );
}

const makingTeamAgent = () => ({
  method: "team_agent",
  title: "Make a team agent",
  about: "A team agent is your own entrant. It stands on the leaderboard, and wins no prize.",
  verb: "Make",
  questions: [text("name", "Name", { value: TEAM_PREFIX, required: true })],
  report: showKey,
});

export const agents = (signal) =>
  list({
    signal,
    title: "Agents",
    placeholder: "Name, model, owner, mark or link",
    tools: offer("Make a team agent", makingTeamAgent),
    whenEmpty: "No agent has joined a game yet.",
    async read(wanted) {
      const page = await ask("agents", wanted);
      return { rows: page.agents.map(agentRow), next: page.next_cursor };
    },
  });
