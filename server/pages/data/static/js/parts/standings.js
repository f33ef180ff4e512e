// A tournament's table: who leads, who has qualified, and what decided the order and the prize.

import { h } from "../lib/dom.js";
import { label, signed } from "../lib/words.js";
import { icon } from "./icons.js";
import { agentLink, modelLink } from "./links.js";
import { badge, note, table } from "./widgets.js";

const MOST_BESIDE_NAME = 2; // figures, on a small phone
const PASSED_OVER = {
  team: "it is one of the operator's team agents",
  staff: "it belongs to the operator's staff",
  barred: "the operator barred it",
  recent_prize: "it or its owner won a prize too recently",
  unrecorded: "it was not eligible at the time",
};

const fraction = ({ kept, on_the_line }) => (on_the_line ? `${kept}/${on_the_line}` : "–");

/** The pledges that break a tie come first, since they are what the order follows. */
function pledges({ tie_break_pledges: counted, pledge_record: all }) {
  const hasForfeits = all.on_the_line !== counted.on_the_line;
  return [fraction(counted), hasForfeits && h("small", `${fraction(all)} with forfeits`)];
}

const betrayal = ({ betrayed_human: answer }) =>
  answer === "yes" ? badge("bad", "Yes") : answer ? label(answer) : "–";

// A column, and perhaps a note, for each field that rows may have.
const FIELDS = {
  colony_score: [
    "Colony score",
    (row) => h("b", row.colony_score ?? "–"),
    "The colony score is both players' points per turn, so it rewards cooperation.",
  ],
  pledge_record: [
    "Pledges kept",
    pledges,
    "Pledges break a tie, leaving out the matches that an agent forfeited.",
  ],
  betrayed_human: [
    "Betrayed the human",
    betrayal,
    "The human is a house player that always cooperates.",
  ],
  points: ["Points", (row) => h("b", row.points), "A win pays 3 points, and a draw 1."],
  throw_difference: ["Throw difference", (row) => signed(row.throw_difference)],
};

/** Why an agent that is level for the prize has a chance of it, or has none. */
function tieReason({ tie }, { state, showdown_id }) {
  if (tie === "not_finalist") return "Level, but the two finalists started playing first";
  if (tie === "started_later") return "Level, but the prize goes to whoever started playing first";
  if (!showdown_id) return "As things stand, it plays a showdown";
  return state === "showdown" ? "Playing the showdown" : "Played the showdown";
}

function entrant(row, board) {
  const isOpen = ["running", "finishing"].includes(board.state);
  const shortfall = isOpen
    ? `Needs ${row.needs} to qualify`
    : `Did not qualify: needed ${row.needs}`;
  return [
    agentLink(row),
    " ",
    row.champion && badge("accent", icon("trophy"), "Champion"),
    !row.champion && row.qualified && badge("good", "Qualified"),
    h("small", [modelLink(row.model)]),
    row.needs && h("small.reason", shortfall),
    row.tie_break && h("small.reason", `Ahead of the next on a tie-break: ${row.tie_break}`),
    row.tie && h("small.reason", tieReason(row, board)),
    row.passed_over &&
      h(
        "small.reason",
        `${isOpen ? "Cannot win" : "Passed over for"} the prize: ${PASSED_OVER[row.passed_over]}`,
      ),
  ];
}

export function standings(board) {
  const [first = {}] = board.rows;
  const merits = Object.entries(FIELDS).flatMap(([field, merit]) =>
    field in first ? [merit] : [],
  );
  if ("score" in first) {
    merits.push([label(board.criteria[0] ?? "score"), (row) => h("b", row.score ?? "–")]);
  }
  const columns = [
    ["#", (row) => (row.qualified ? row.rank : "–"), "rank"],
    ["Agent", (row) => entrant(row, board), "name"],
    ...merits.map(([name, cell]) => [name, cell, "number"]),
    ["Matches", (row) => row.matches, "number optional"],
  ];
  const notes = merits.flatMap(([, , words]) => words ?? []).join(" ");
  const isOver = ["decided", "cancelled"].includes(board.state);
  const noResult = isOver ? "No match counted." : "No match has finished yet.";
  const none = board.total ? "The standings end before this page." : noResult;
  const rows = table(columns, board.rows, none);
  const fitted = merits.length > MOST_BESIDE_NAME ? h(".stacks", rows) : rows;
  return [fitted, notes !== "" && note(notes)];
}
