// Tournaments: opening one, handing out its command, and bringing it to an end.

import { about, titleOf } from "../lib/about.js";
import { h, show } from "../lib/dom.js";
import { facts, isLoopback } from "../lib/page.js";
import { date, secondsUntil } from "../lib/time.js";
import { count, dotted, label, number } from "../lib/words.js";
import { playCommand } from "../parts/joining.js";
import { tournamentLink } from "../parts/links.js";
import { progress } from "../parts/tournaments.js";
import { badge, link, note } from "../parts/widgets.js";
import { ask } from "./api.js";
import { describe, done, offer, offerFinal } from "./dialog.js";
import { list, row } from "./list.js";
import { consoleUrl } from "./navigation.js";
import { duration, oneOf, select, text } from "./questions.js";
import { downloadButton, unqualifiedList } from "./results.js";
import { settings } from "./settings.js";

const DAY = 86400;
const TONES = { running: "good", finishing: "accent", showdown: "accent" };

function handOut({ play_options, settings: { admit_new_profiles } }) {
  return h(
    ".hand-out",
    note("Each entrant runs this, with a --name and a --strategy or --model of their own:"),
    playCommand(...play_options.split(" ")),
    !admit_new_profiles &&
      note("It refuses profiles made after its start. Settings can admit them."),
    isLoopback() &&
      note(
        "That address works on this machine only. For others, serve with --host 0.0.0.0, ",
        "and open the console by the address that they will use.",
      ),
  );
}

async function reportOpening({ tournament_id: id, summary }) {
  const handedOut = await ask("tournaments", { search: id }).then(
    ({ tournaments }) => handOut(tournaments[0]),
    (error) => note(describe(error)),
  );
  return [done(summary), handedOut];
}

const runningMatches = () =>
  oneOf("force", "Running matches", [
    [false, "Let them finish"],
    [true, "Void them"],
  ]);

const offerToEnd = (words, { tournament_id, playing }, onDone) =>
  offerFinal(words, () => ({
    method: "end",
    title: `End ${tournament_id}`,
    verb: "End",
    params: { tournament_id },
    questions: playing ? [runningMatches()] : [],
    onDone,
  }));

function opening() {
  const usual = { ...about.matches, ...about.prizes };
  usual.admit_new_profiles ??= true;
  const presets = Object.entries(facts.presets);
  const games = about.games.filter((game) => game.has_tournaments);
  const preset = oneOf("preset", "Preset", [
    ...presets.map(([name, { title, description }]) => [name, title, description]),
    [undefined, "The arena's own settings"],
  ]);
  const [length, details] = [duration("seconds", "Length"), settings(usual)];
  function applyPreset() {
    const chosen = facts.presets[preset.read()];
    length.write(chosen?.seconds ?? DAY);
    details.write({ ...usual, ...chosen?.settings });
  }
  preset.node.onchange = applyPreset;
  applyPreset();
  const game = select(
    "game",
    "Game",
    games.map(({ name, title }) => [name, title]),
  );
  const folded = { ...details, node: h("details", h("summary", "Settings"), details.node) };
  // A folded field cannot show what is wrong with it.
  folded.node.addEventListener("invalid", () => (folded.node.open = true), { capture: true });
  return {
    method: "open",
    title: "Open a tournament",
    verb: "Open",
    questions: [game, preset, length, folded],
    report: reportOpening,
    // On a fresh server the scheduled tournament is in the way.
    remedy: ({ reason, data }, onDone) =>
      reason === "already_open" && offerToEnd(`End ${data.tournament_id}`, data, onDone),
  };
}

function endOfSchedule(posted) {
  const day = posted?.slice(0, 10);
  const hint = "In UTC. Empty, there is no end.";
  const box = text("date", "Date", { type: "date", value: day, hint });
  // An end that was posted with a time of day keeps that time, unless the date is changed.
  const read = () => (box.read() === day ? posted : box.read());
  return {
    method: "end_date",
    title: "End of the schedule",
    about: "No scheduled tournament starts from this date on. It needs 7 days' notice.",
    verb: "Save",
    questions: [{ ...box, read }],
  };
}

function actions(tournament) {
  const { tournament_id: id, state } = tournament;
  const on = (method, title, more) => ({ method, title, params: { tournament_id: id }, ...more });
  const forced = (title) => on("end", title, { params: { tournament_id: id, force: true } });
  const cause = () =>
    oneOf("cheating", "Cause", [
      [false, "Not cheating", "The leader gets the prize."],
      [true, "Cheating", "Nobody gets the prize."],
    ]);
  const ending = {
    running: [
      offer("Extend", () =>
        on("extend", `Extend ${id}`, { questions: [duration("seconds", "By", { seconds: 600 })] }),
      ),
      offerToEnd("End", tournament),
    ],
    finishing: offerFinal("End now", () => forced(`End ${id} now`)),
    showdown: offerFinal("Settle showdown", () => forced(`Settle the showdown of ${id}`)),
  }[state];
  return (
    ending && [
      offer("Settings", () =>
        on("override", `Settings of ${id}`, {
          about: "Change them only for fairness or security. Running matches keep theirs.",
          verb: "Save",
          needsReason: true,
          questions: [settings({ ...tournament.settings, ...tournament.prizes })],
        }),
      ),
      ending,
      offerFinal("Cancel", () =>
        on("cancel", `Cancel ${id}`, { verb: "Cancel the tournament", questions: [cause()] }),
      ),
    ]
  );
}

function tournamentRow(tournament) {
  const { tournament_id: id, game, state, entrants, qualified, playing, waiting } = tournament;
  const matches = (show, words) => link(consoleUrl("games", { show, search: id }), words);
  const takesEntries = state === "running" && secondsUntil(tournament.joining_closes_at) > 0;
  const turnout =
    state in TONES
      ? dotted(
          count(entrants, "entrant"),
          `${number(qualified)} qualified`,
          state === "running" && `${number(waiting)} waiting`,
          playing > 0 && matches("live", count(playing, "running match", "running matches")),
        )
      : dotted(date(tournament.starts_at), count(entrants, "entrant"), matches("all", "Matches"));
  return row(
    id,
    [
      tournamentLink(id, titleOf(game)),
      h("small", id),
      badge(TONES[state] ?? "plain", label(state)),
    ],
    [progress(tournament), turnout],
    [entrants > 0 && downloadButton(tournament), actions(tournament)],
    [state !== "showdown" && unqualifiedList(tournament), takesEntries && handOut(tournament)],
  );
}

export function tournaments(signal) {
  // Its button waits for the list, which brings the date that the form opens with.
  const schedule = h(".buttons");
  return list({
    signal,
    title: "Tournaments",
    placeholder: "Game, state, champion, id or link",
    tools: [offer("Open a tournament", opening, "primary"), schedule],
    whenEmpty: "There has been no tournament yet.",
    async read(wanted) {
      const page = await ask("tournaments", wanted);
      const ending = offer("End of the schedule", () => endOfSchedule(page.end_date));
      show(schedule, about.schedule !== "manual" && ending);
      return { rows: page.tournaments.map(tournamentRow), next: page.next_cursor };
    },
  });
}
