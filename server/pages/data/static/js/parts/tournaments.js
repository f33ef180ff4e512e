// A tournament's state and champions.

import { titleOf } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { countdown, date, duration, secondsUntil } from "../lib/time.js";
import { dotted, joined } from "../lib/words.js";
import { icon } from "./icons.js";
import { agentLink, gameUrl, tournamentLink } from "./links.js";
import { link, table } from "./widgets.js";

function timeLeft({ ends_at, joining_closes_at: closes, paused_seconds_left: left }) {
  if (left !== undefined) return `Paused, with ${duration(left)} left`;
  const entry = secondsUntil(closes) > 0 ? ["entry closes in ", countdown(closes)] : "entry closed";
  return [
    dotted(["Ends in ", countdown(ends_at)], closes !== ends_at && entry),
    h("span.if-paused", " · a pause does not move a scheduled end"),
  ];
}

function cancellation({ champions, for_cheating }) {
  if (for_cheating) return "Cancelled for cheating, so there is no prize";
  const prize = champions.length ? "the leader got the prize" : "no agent was eligible for a prize";
  return `Cancelled by the operator, and ${prize}`;
}

export function progress(tournament) {
  const { state, showdown_id, champions } = tournament;
  const showdown = showdown_id && link(gameUrl({ game_id: showdown_id }), "Showdown");
  if (state === "running") return timeLeft(tournament);
  if (state === "finishing") return "The last matches are being played";
  if (state === "showdown") return dotted("Level at the top", showdown);
  const names = joined(
    champions.map((name) => agentLink({ name })),
    " and ",
  );
  const nobody = state === "decided" && "No agent was eligible for the prize";
  const outcome = champions.length ? h("span.champion", icon("trophy"), names) : nobody;
  return dotted(state === "cancelled" && cancellation(tournament), outcome, showdown);
}

export const tournamentTable = (tournaments, whenEmpty) =>
  table(
    [
      [
        "Tournament",
        (t) => [tournamentLink(t.tournament_id, titleOf(t.game)), h("small", date(t.starts_at))],
      ],
      ["Champion", progress],
    ],
    tournaments,
    whenEmpty,
  );
