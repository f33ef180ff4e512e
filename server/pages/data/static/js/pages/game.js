import { course, legend, stage } from "../game/board.js";
import { learnt } from "../game/facts.js";
import { follow } from "../game/follow.js";
import { ruleWithNames } from "../game/names.js";
import { Replay } from "../game/replay.js";
import { situation } from "../game/situation.js";
import { talk } from "../game/talk.js";
import { findGame } from "../lib/about.js";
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
import { badge, bullets, card, command, link, note } from "../parts/widgets.js";

const replay = new Replay(draw);
let view;
let hindsight; // the seat whose knowledge is on show, as `knower`, and its `history`

async function showWhatOneKnew({ target }) {
  const { value } = target;
  const asked = { game_id: view.game_id, as_seat: Number(value) };
  const known = value && (await call("anthill_watch", asked));
  if (target.value !== value) return; // another was picked meanwhile
  hindsight = known ? { knower: asked.as_seat, history: known.history } : undefined;
  draw();
}

function knowerField() {
  const hadSecrets = view.info.has_secret_roles || view.history.some((entry) => entry.shown_late);
  if (!view.ended_at || !hadSecrets) return null;
  const option = ({ name, role }, seat) =>
    h(
      "option",
      { value: seat },
      `What ${name}${role && view.info.has_secret_roles ? ` (${role})` : ""} knew`,
    );
  const options = [h("option", { value: "" }, "All that is revealed"), view.players.map(option)];
  return h("label.field.knower", "Show", h("select", { onchange: showWhatOneKnew }, options));
}

function board() {
  const [shown, isLive, { step }] = [{ ...view, ...hindsight }, !view.ended_at, replay];
  const header = h(
    "header",
    isLive && !replay.isLatest ? badge("accent", "Rewound") : stateBadge(view),
    h("h1", view.info.title),
    isLive && watchers(view),
  );
  return h(
    "section.card",
    h(
      ".board",
      header,
      knowerField(),
      // Above all that changes with the turn, so that the buttons stay where they are.
      replay.controls({ isLive }),
      stage(shown, step, { isSpoken: true }),
      hindsight && learnt(shown, step, hindsight.knower),
      course(shown, step, (turn) => replay.goTo(turn)),
      legend(shown),
    ),
  );
}

function messages() {
  const said = talk({ ...view, ...hindsight }, replay.step);
  return said && h(".card", { "data-key": "talk" }, said);
}

function dilemmas() {
  const rounds = [replay.isLatest && view.open, view.history[replay.step - 1]];
  return rounds
    .filter((round) => round?.situation)
    .map((round) => h(".card", { "data-key": "dilemma" }, situation(view, round)));
}

function about() {
  const { summary, rules } = view.info;
  const tournament = view.tournament_id && tournamentLink(view.tournament_id);
  return card(
    "This game",
    findGame(view.game) && link(playUrl({ game: view.game }), "Play it yourself"),
    h("p", summary),
    rules.length > 0 &&
      h(
        "details",
        { open: true },
        h("summary", view.ended_at ? "The rules that it was played under" : "Its rules"),
        bullets(rules.map((line) => ruleWithNames(view, line))),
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
  setTitle(names.length === 2 ? names.join(" v ") : view.info.title);
  const rows = isOffTheRecord(view)
    ? [h(".columns", board(), h(".stack", dilemmas())), h(".columns", about(), proof())]
    : h(".columns", board(), h(".stack", messages(), about(), proof()));
  // A page that got shorter would scroll, and take the buttons from under the pointer.
  document.body.style.minHeight = scrollY ? `${scrollY + innerHeight}px` : "";
  show(main, h(".stack", rows));
}

function onChange(next) {
  const isFirst = !view;
  view = next;
  replay.length = view.history.length;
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
