// The running scores. Positions are percentages, so each turn lies under its column of moves.

import { h, svg } from "../lib/dom.js";
import { seatShape } from "../parts/icons.js";
import { isOffTheRecord } from "../parts/links.js";
import { MOST_TURNS, scoreAfter } from "./moves.js";

const LEAST_TOP = { trust: 20, rps: 3, solo: 10, colony: 4 };
const STRIDES = [1, 2, 5, 10, 20, 50, 100];
const NUDGE_PX = 8; // so that level lines do not hide each other

const runningScores = (history, seat) =>
  Array.from({ length: history.length + 1 }, (_, turn) => scoreAfter(history.slice(0, turn), seat));

function gridValues(scores, leastTop) {
  const [low, high] = [Math.min(...scores), Math.max(leastTop, ...scores)];
  const stride = STRIDES.find((size) => (high - low) / size <= 4) ?? high - low;
  const [first, last] = [Math.floor(low / stride), Math.ceil(high / stride)];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * stride);
}

export function chart(view, step) {
  const { game, players, history } = view;
  const series = players.map((_, seat) => runningScores(history, seat));
  const grid = gridValues(series.flat(), LEAST_TOP[game]);
  const x = (turn) => `${(100 * (turn - 0.5)) / MOST_TURNS[game]}%`;
  const y = (score) => `${(100 * (grid.at(-1) - score)) / (grid.at(-1) - grid[0])}%`;

  const rules = grid.map((value) => [
    svg("line.grid", { x1: 0, x2: "100%", y1: y(value), y2: y(value) }),
    svg("text", { x: -8, y: y(value) }, value),
  ]);
  const layer = (draw) =>
    series.map((scores, seat) => {
      const transform = `translate(${(seat - (players.length - 1) / 2) * NUDGE_PX} 0)`;
      const points = scores
        .slice(1, step + 1)
        .map((score, index) => ({ x: x(index + 1), y: y(score) }));
      return svg(`g.series.seat-${seat}`, { transform }, draw(points, seat));
    });
  const segment = (from, to) => svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y });
  const lines = layer((points) => points.slice(1).map((to, index) => segment(points[index], to)));
  const marks = layer((points, seat) => points.map((at) => svg("svg", at, seatShape(seat))));
  const caption = isOffTheRecord(view) ? "Seen score" : "Score";
  const summary = players.map(({ name }, seat) => `${name} ${series[seat][step]}`).join(", ");
  return h(
    "figure.chart",
    h("figcaption", caption),
    h(
      ".plot",
      svg("svg", { role: "img", "aria-label": `${caption}: ${summary}` }, rules, lines, marks),
    ),
  );
}
