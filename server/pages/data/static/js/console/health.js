// How the server is doing.

import { h, svg } from "../lib/dom.js";
import { count, dotted, number, sum } from "../lib/words.js";
import { card, figure, table } from "../parts/widgets.js";
import { lasting } from "./durations.js";

const SAMPLES = 60;
const recent = [];

export const liveGames = (stats) => sum(Object.values(stats.live_games));
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

function sparkline(read) {
  const values = recent.map(read);
  const top = Math.max(...values) || 1;
  const points = values.map((value, index) => `${index},${1 - value / top}`).join(" ");
  const frame = { viewBox: `0 0 ${values.length - 1} 1`, preserveAspectRatio: "none" };
  return svg("svg.sparkline", { ...frame, "aria-hidden": "true" }, svg("polyline", { points }));
}

function gauges(stats) {
  recent.push(stats);
  if (recent.length > SAMPLES) recent.shift();
  const gauge = (name, read, detail, format = number) =>
    figure(name, format(read(stats)), h("small", detail), sparkline(read));
  const latency = (name, key) =>
    gauge(
      name,
      (s) => s[key].p99_ms,
      `median ${stats[key].p50_ms} · worst ${stats[key].max_ms}`,
      (ms) => `${ms.toFixed(1)} ms`,
    );
  const byGame = Object.entries(stats.live_games)
    .sort()
    .map(([game, n]) => `${game} ${number(n)}`);
  return h(
    ".figures",
    gauge(
      "Sockets",
      (s) => s.sockets,
      dotted(count(stats.watchers, "watcher"), count(stats.profiles, "profile")),
    ),
    gauge("Live games", liveGames, byGame.length ? dotted(...byGame) : "none"),
    gauge(
      "Moves a second",
      (s) => s.moves_per_second,
      `${number(stats.moves_total)} since the start`,
    ),
    gauge("Waiting", (s) => s.waiting, "in queues and at tables"),
    latency("Commit latency, p99", "commit_latency"),
    latency("Event-loop latency, p99", "loop_latency"),
    gauge(
      "Actor restarts",
      (s) => s.actor_restarts_total,
      count(stats.failed_commits_total, "failed commit"),
    ),
    gauge("Database", (s) => s.database_bytes, count(stats.commits_total, "commit"), megabytes),
  );
}

const text = (name, key) => [name, (row) => row[key], "name"];
const amount = (name, key, format = number) => [name, (row) => format(row[key]), "number"];

function pressures({ queues, deepest_mailboxes, refusals_total, edges }) {
  const refusals = Object.entries(refusals_total).sort((a, b) => b[1] - a[1]);
  const waits = [
    text("Queue", "queue"),
    amount("Waiting", "waiting"),
    amount("Longest wait", "longest_wait_seconds", lasting),
  ];
  const depths = [text("Actor", "actor"), amount("Depth", "depth")];
  const loads = [
    text("Edge", "name"),
    amount("Sockets", "sockets"),
    amount("Watchers", "watchers"),
    amount("Age", "age_seconds", lasting),
  ];
  return [
    card("Longest queues", null, table(waits, queues, "Nobody is waiting.")),
    card("Deepest mailboxes", null, table(depths, deepest_mailboxes, "Every mailbox is empty.")),
    card(
      "Refusals",
      null,
      table([text("Reason", 0), amount("Calls", 1)], refusals, "No call has been refused."),
    ),
    edges.length > 0 && card("Edges", null, table(loads, edges)),
  ];
}

export const health = (stats) => [gauges(stats), h(".columns.even", pressures(stats))];
