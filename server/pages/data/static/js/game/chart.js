// Scores and amounts by turn. Positions are percentages, so each turn lies under its column of moves.

import { h, svg } from "../lib/dom.js";
import { short } from "../lib/words.js";
import { seatClass, seatShape } from "../parts/icons.js";
import { amountOf, columnsAround, scoreAfter } from "./moves.js";

const LEAST_TOP = 3;
const MOST_GRID_LINES = 4;
const NUDGE_PX = 8; // so that level lines do not hide each other
const SPREAD_PX = 24;

function gridValues(values) {
  const [low, high] = [Math.min(0, ...values), Math.max(LEAST_TOP, ...values)];
  const least = Math.max(1, (high - low) / MOST_GRID_LINES);
  const unit = 10 ** Math.floor(Math.log10(least));
  const stride = unit * [1, 2, 5, 10].find((size) => size * unit >= least);
  const [first, last] = [Math.floor(low / stride), Math.ceil(high / stride)];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * stride);
}

/** `valueAt` and `isJoined` take a turn and a seat. The second says if a line leads to that point. */
function chart(view, step, caption, valueAt, isJoined = () => true) {
  const { players } = view;
  const turns = columnsAround(view, step);
  const series = players.map((_, seat) =>
    turns
      .map((turn) => ({ turn, value: valueAt(turn, seat) }))
      .filter(({ value }) => value !== undefined),
  );
  const grid = gridValues(series.flat().map(({ value }) => value));
  const x = (turn) => `${(100 * (turn - turns[0] + 0.5)) / turns.length}%`;
  const y = (value) => `${(100 * (grid.at(-1) - value)) / (grid.at(-1) - grid[0])}%`;

  const rules = grid.map((value) => [
    svg("line.grid", { x1: 0, x2: "100%", y1: y(value), y2: y(value) }),
    svg("text", { x: -8, y: y(value) }, short(value)),
  ]);
  const layer = (draw) =>
    series.map((points, seat) => {
      const nudge = Math.min(NUDGE_PX, SPREAD_PX / players.length);
      const transform = `translate(${(seat - (players.length - 1) / 2) * nudge} 0)`;
      const shown = points.filter(({ turn }) => turn <= step);
      return svg(`g.series.${seatClass(seat)}`, { transform }, draw(shown, seat));
    });
  const segment = (from, to) =>
    svg("line", { x1: x(from.turn), y1: y(from.value), x2: x(to.turn), y2: y(to.value) });
  const lines = layer((points, seat) =>
    points.slice(1).map((to, index) => isJoined(to.turn, seat) && segment(points[index], to)),
  );
  const marks = layer((points, seat) =>
    points.map(({ turn, value }) => svg("svg", { x: x(turn), y: y(value) }, seatShape(seat))),
  );
  const summary = players
    .map(({ name }, seat) => `${name} ${valueAt(step, seat) ?? "none"}`)
    .join(", ");
  return h(
    "figure.chart",
    { "data-key": caption },
    h("figcaption", caption),
    h(
      ".plot",
      svg("svg", { role: "img", "aria-label": `${caption}: ${summary}` }, rules, lines, marks),
    ),
  );
}

function scoreCaption({ history, players, seat, knower }) {
  const hasHidden = history.some(({ points }) => !points || points.includes(null));
  if (!hasHidden || (seat !== undefined && players.length === 1)) return "Score";
  if (seat !== undefined) return "Score: yours in full, the others' as seen";
  return knower === undefined ? "Seen score" : "Score, as this player knew it";
}

/** Where roles are secret, points come at the end, and there is no course to chart. */
export function scoreChart(view, step) {
  const { history, info } = view;
  const isAllHidden = ({ points }) => points?.every((each) => each === null);
  if (info.has_secret_roles || (history.length > 0 && history.every(isAllHidden))) return null;
  return chart(view, step, scoreCaption(view), (turn, at) =>
    scoreAfter(history.slice(0, turn), at),
  );
}

/** A line joins only amounts of one kind, in neighbouring turns and in the same role. */
export function amountChart(view, step) {
  const { history } = view;
  const moveAt = (turn, seat) => history[turn - 1]?.moves?.[seat];
  const kindAt = (turn, seat) => {
    const move = moveAt(turn, seat);
    return amountOf(move) !== undefined && `${typeof move} ${history[turn - 1].roles?.[seat]}`;
  };
  if (!history.some(({ moves }) => moves?.some((move) => amountOf(move) !== undefined)))
    return null;
  return chart(
    view,
    step,
    "Amounts",
    (turn, seat) => amountOf(moveAt(turn, seat)),
    (turn, seat) => kindAt(turn, seat) === kindAt(turn - 1, seat),
  );
}
