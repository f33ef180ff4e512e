import { course, legend, stage } from "../game/board.js";
import { follow } from "../game/follow.js";
import { Replay } from "../game/replay.js";
import { situation } from "../game/situation.js";
import { findGame, infoOf, titleOf } from "../lib/about.js";
import { h, show } from "../lib/dom.js";
import { facts, main, setTitle, showMissing } from "../lib/page.js";
import { recall, remember } from "../lib/place.js";
import { call } from "../lib/socket.js";
import { date } from "../lib/time.js";
import { dotted } from "../lib/words.js";
import { stateBadge, watchers } from "../parts/games.js";
import { shellCommand } from "../parts/joining.js";
import { gameUrl, isOffTheRecord, playUrl, tournamentLink } from "../parts/links.js";
import { kindLine } from "../parts/terms.js";
import { badge, bullets, card, command, link, note, ruleLine } from "../parts/widgets.js";

const replay = new Replay(draw);
let view;
let chosenByTurn; // only the record tells what was chosen before the noise

function withFlips() {
  const history = view.history.map((entry, index) => ({ ...entry, chosen: chosenByTurn?.[index] }));
  return { ...view, history };
}

function board() {
  const [shown, isLive] = [withFlips(), !view.ended_at];
  const header = h(
    "header",
    isLive && !replay.isLatest ? badge("accent", "Rewound") : stateBadge(view),
    h("h1", titleOf(view.game)),
    isLive && watchers(view),
  );
  return h(
    "section.card",
    h(
      ".board",
      header,
      stage(shown, replay.step, { isSpoken: true }),
      course(shown, replay.step, (turn) => replay.goTo(turn)),
      replay.length > 0 && replay.controls({ isLive }),
      legend(shown),
    ),
  );
}

function dilemmas() {
  const rounds = [replay.isLatest && view.open, view.history[replay.step - 1]];
  return rounds
    .filter((round) => round?.situation)
    .map((round) => h(".card", { "data-key": "dilemma" }, situation(view, round)));
}

function about() {
  const { summary, rules } = infoOf(view.game);
  const tournament = view.tournament_id && tournamentLink(view.tournament_id);
  return card(
    "This game",
    findGame(view.game) && link(playUrl({ game: view.game }), "Play it yourself"),
    h("p", summary),
    rules.length > 0 &&
      h(
        "details",
        { open: !view.ended_at },
        h("summary", "Its rules today"),
        bullets(rules.map(ruleLine)),
      ),
    note(kindLine(view)),
    note(dotted(tournament, date(view.started_at))),
  );
}

function proof() {
  if (!view.ended_at) {
    const words = "Every draw was fixed before the first move, by a secret seed with this hash:";
    return card("Fair play", null, note(words), command(view.seed_hash));
  }
  const href = `/records/${encodeURIComponent(view.game_id)}.jws`;
  return card(
    "Signed record",
    null,
    note("Check the signature, derive the draws from the seed, and replay the scores:"),
    shellCommand("verify", facts.address + gameUrl(view)),
    h(
      ".buttons",
      h("a.button", { href, download: true }, "Download the record"),
      link("/arena", "Watch what is on"),
    ),
  );
}

function draw() {
  const names = view.players.map(({ name }) => name);
  setTitle(names.length === 2 ? names.join(" v ") : titleOf(view.game));
  const rows = isOffTheRecord(view)
    ? [h(".columns", board(), h(".stack", dilemmas())), h(".columns", about(), proof())]
    : h(".columns", board(), h(".stack", about(), proof()));
  show(main, h(".stack", rows));
}

async function readFlips() {
  chosenByTurn = [];
  const { record } = await call("anthill_record", { game_id: view.game_id });
  chosenByTurn = record.history.map((entry) => entry.chosen);
  draw();
}

function onChange(next) {
  const isFirst = !view;
  view = next;
  replay.length = view.history.length;
  if (view.ended_at && !chosenByTurn && !isOffTheRecord(view)) readFlips();
  if (isFirst) replay.goTo(recall("step") ?? replay.length);
  else draw();
}

function onMissing() {
  view = undefined;
  showMissing("There is no such game. Games are kept for 90 days.", [
    "/arena/games",
    "See all games",
  ]);
}

addEventListener("keydown", (event) => view && replay.obey(event));
addEventListener("click", () => remember("step", replay.isLatest ? undefined : replay.step));
follow(facts.game_id, { onChange, onMissing });
