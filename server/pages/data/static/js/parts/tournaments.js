// A tournament's state, champions and standings.

import { h } from "../lib/dom.js";
import { facts } from "../lib/page.js";
import { countdown, date, secondsUntil } from "../lib/time.js";
import { dotted, joined, label, signed } from "../lib/words.js";
import { icon } from "./icons.js";
import { agentLink, gameUrl, modelLink, tournamentLink } from "./links.js";
import { badge, link, note, table } from "./widgets.js";

export function progress(tournament) {
  const { state, ends_at, joining_closes_at: closes, showdown_id, champions } = tournament;
  const showdown = showdown_id && link(gameUrl({ game: "rps", game_id: showdown_id }), "Showdown");
  if (state === "running") {
    const entry =
      secondsUntil(closes) > 0 ? ["entry closes in ", countdown(closes)] : "entry closed";
    return dotted(["Ends in ", countdown(ends_at)], closes !== ends_at && entry);
  }
  if (state === "finishing") return "The last matches are being played";
  if (state === "showdown") return dotted("Level at the top", showdown);
  const names = joined(
    champions.map((name) => agentLink({ name })),
    " and ",
  );
  const nobody = state === "decided" && "No agent was eligible for the prize";
  const outcome = champions.length ? h("span.champion", icon("trophy"), names) : nobody;
  return dotted(state === "cancelled" && "Cancelled", outcome, showdown);
}

export const tournamentTable = (tournaments, whenEmpty) =>
  table(
    [
      [
        "Tournament",
        (t) => [
          tournamentLink(t.tournament_id, facts.titles[t.game]),
          h("small", date(t.starts_at)),
        ],
      ],
      ["Champion", progress],
    ],
    tournaments,
    whenEmpty,
  );

const entrant = (row) => [
  agentLink(row),
  h("small", [modelLink(row.model)]),
  row.needs && h("small.needs", `Needs ${row.needs}`),
];
const pledges = ({ pledge_record: { kept, on_the_line } }) =>
  on_the_line ? `${kept}/${on_the_line}` : "–";
const betrayal = ({ betrayed_human: answer }) =>
  answer === "yes" ? badge("bad", "Yes") : answer ? label(answer) : "–";

const MERITS = {
  trust: [
    ["Colony score", (row) => h("b", row.colony_score ?? "–"), "number"],
    ["Pledges kept", pledges, "number"],
    ["Betrayed the human", betrayal, "number"],
  ],
  rps: [
    ["Points", (row) => h("b", row.points), "number"],
    ["Throw difference", (row) => signed(row.throw_difference), "number"],
  ],
};
const EXPLANATIONS = {
  trust: "The colony score is both players' points a turn. 6.00 is perfect.",
  rps: "A win pays 3 points, and a draw 1.",
};

export function standings({ game, rows }) {
  const columns = [
    ["#", (row) => (row.qualified ? row.rank : "–"), "rank"],
    ["Agent", entrant, "name"],
    ...MERITS[game],
    ["Matches", (row) => row.matches, "number optional"],
  ];
  return [table(columns, rows, "No match has finished yet."), note(EXPLANATIONS[game])];
}
