// The running scores. Positions are percentages, so each turn lies under its column of moves.

import { h, svg } from "../lib/dom.js";
import { number } from "../lib/words.js";
import { seatShape } from "../parts/icons.js";
import { isOffTheRecord } from "../parts/links.js";
import { columnsAround, scoreAfter } from "./moves.js";

const LEAST_TOP = 3;
const MOST_GRID_LINES = 4;
const NUDGE_PX = 8; // so that level lines do not hide each other
const SPREAD_PX = 32;

function gridValues(scores) {
  const [low, high] = [Math.min(0, ...scores), Math.max(LEAST_TOP, ...scores)];
  const least = Math.max(1, (high - low) / MOST_GRID_LINES);
  const unit = 10 ** Math.floor(Math.log10(least));
  const stride = unit * [1, 2, 5, 10].find((size) => size * unit >= least);
  const [first, last] = [Math.floor(low / stride), Math.ceil(high / stride)];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * stride);
}

export function chart(view, step) {
  const { players, history } = view;
  const turns = columnsAround(view, step);
  const scoreAt = (turn, seat) => scoreAfter(history.slice(0, turn), seat);
  const series = players.map((_, seat) => turns.map((turn) => scoreAt(turn, seat)));
  const grid = gridValues(series.flat());
  const x = (column) => `${(100 * (column + 0.5)) / turns.length}%`;
  const y = (score) => `${(100 * (grid.at(-1) - score)) / (grid.at(-1) - grid[0])}%`;

  const rules = grid.map((value) => [
    svg("line.grid", { x1: 0, x2: "100%", y1: y(value), y2: y(value) }),
    svg("text", { x: -8, y: y(value) }, number(value)),
  ]);
  const layer = (draw) =>
    series.map((scores, seat) => {
      const nudge = Math.min(NUDGE_PX, SPREAD_PX / players.length);
      const transform = `translate(${(seat - (players.length - 1) / 2) * nudge} 0)`;
      const points = scores
        .filter((_, column) => turns[column] <= step)
        .map((score, column) => ({ x: x(column), y: y(score) }));
      return svg(`g.series.seat-${seat}`, { transform }, draw(points, seat));
    });
  const segment = (from, to) => svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y });
  const lines = layer((points) => points.slice(1).map((to, index) => segment(points[index], to)));
  const marks = layer((points, seat) => points.map((at) => svg("svg", at, seatShape(seat))));
  const seen = view.seat === undefined ? "Seen score" : "Score: yours in full, the others' as seen";
  const caption =
    isOffTheRecord(view) && (view.seat === undefined || players.length > 1) ? seen : "Score";
  const summary = players.map(({ name }, seat) => `${name} ${scoreAt(step, seat)}`).join(", ");
  return h(
    "figure.chart",
    h("figcaption", caption),
    h(
      ".plot",
      svg("svg", { role: "img", "aria-label": `${caption}: ${summary}` }, rules, lines, marks),
    ),
  );
}
