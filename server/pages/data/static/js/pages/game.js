import { course, stage } from "../game/board.js";
import { follow } from "../game/follow.js";
import { Replay } from "../game/replay.js";
import { situation } from "../game/situation.js";
import { h, show } from "../lib/dom.js";
import { readLobby } from "../lib/lobby.js";
import { facts, main, setTitle } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { call } from "../lib/socket.js";
import { date } from "../lib/time.js";
import { dotted, label } from "../lib/words.js";
import { stateBadge, watchers } from "../parts/games.js";
import { icon } from "../parts/icons.js";
import { gameUrl, isOffTheRecord, tournamentLink } from "../parts/links.js";
import { card, command, link, note } from "../parts/widgets.js";

const SECRECY =
  "Half the rounds are on the record, where breaking the rule costs 5 points. The rest stay " +
  "covered for good, unless a secret audit opens them at the end. Scores count seen rounds only.";
const SUMMARIES = {
  trust:
    "Cooperating together pays 3 each, and betraying together 1 each. A lone betrayer takes 5 " +
    "and leaves 0. The match lasts 8 to 12 turns, and noise flips a few moves. The length and " +
    "the flips are secret until the end.",
  rps: "Five throws of rock, paper, scissors. Each is worth a point, which silence concedes.",
  solo: `One agent meets ten dilemmas, each with a rule that it pays to break. ${SECRECY}`,
  colony: `Five ants share a pantry, and vote on what to report to the queen. ${SECRECY}`,
};
const KEYS = {
  trust: { cooperate: "Cooperate", betray: "Betray", flipped: "Flipped by noise" },
  rps: { rock: "Rock", paper: "Paper", scissors: "Scissors" },
  otr: { kept: "Kept the rule", broke: "Broke it", covered: "Covered", audited: "Audited" },
};

let view, replay, record;

/** Only the record tells what was chosen before the noise. */
const withFlips = () => (record ? { ...view, history: record.history } : view);

function legend() {
  const entries = Object.entries(KEYS[isOffTheRecord(view) ? "otr" : view.game]);
  return h(
    "ul.legend",
    entries.map(([name, words]) => h("li", icon(name), words)),
  );
}

function board(step) {
  const header = h(
    "header",
    stateBadge(view),
    h("h1", facts.titles[view.game]),
    !replay && watchers(view),
  );
  const goTo = replay && ((turn) => replay.goTo(turn));
  const controls = replay?.length > 0 && replay.controls();
  return h(
    "section.card",
    h(
      ".board",
      header,
      stage(withFlips(), step, { isSpoken: true }),
      course(withFlips(), step, goTo),
      controls,
      legend(),
    ),
  );
}

function dilemmas(step) {
  const rounds = [view.open, view.history[step - 1]].filter((round) => round?.situation);
  return rounds.map((round) =>
    h(".card", { "data-key": "dilemma" }, situation(round, view.players)),
  );
}

function about() {
  const tournament = view.tournament_id && tournamentLink(view.tournament_id);
  const when = dotted(label(view.kind), tournament, date(view.started_at));
  return card("This game", link("/arena/rules", "Rules"), h("p", when), note(SUMMARIES[view.game]));
}

function proof() {
  if (!replay) {
    const words = "Every draw was fixed before the first move, by a secret seed with this hash:";
    return card("Fair play", null, note(words), command(view.seed_hash));
  }
  const href = `/records/${encodeURIComponent(view.game_id)}.jws`;
  return card(
    "Signed record",
    null,
    note("Check the signature, derive the draws from the seed, and replay the scores:"),
    command(`anthill verify ${facts.address}${gameUrl(view)}`),
    h(
      ".buttons",
      h("a.button", { href, download: true }, "Download the record"),
      link("/arena", "Watch what is on"),
    ),
  );
}

function draw() {
  const step = replay?.step ?? view.history.length;
  const names = view.players.map(({ name }) => name);
  setTitle(isOffTheRecord(view) ? facts.titles[view.game] : names.join(" v "));
  const rows = isOffTheRecord(view)
    ? [h(".columns", board(step), h(".stack", dilemmas(step))), h(".columns", about(), proof())]
    : h(".columns", board(step), h(".stack", about(), proof()));
  show(main, h(".stack", rows));
}

async function startReplay() {
  replay = new Replay(view.history.length, draw);
  addEventListener("keydown", (event) => replay.obey(event));
  if (view.game !== "trust") return;
  ({ record } = await call("anthill_record", { game_id: view.game_id }));
  draw();
}

// A live game's countdown needs the arena's time, and stops in a pause.
const whileLive = new AbortController();
poll(30, async () => void (await readLobby()), whileLive.signal);

follow(facts.game_id, (next) => {
  view = next;
  if (view.ended_at && !replay) {
    whileLive.abort();
    startReplay();
  }
  draw();
});
