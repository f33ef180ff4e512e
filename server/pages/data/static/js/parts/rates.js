// A rate, drawn with its 95% interval so that a small sample looks as unsure as it is.

import { h, svg } from "../lib/dom.js";
import { number, percent } from "../lib/words.js";
import { table } from "./widgets.js";

export const rateText = ({ rate }) => (rate === null ? "–" : percent(rate));

export function rateDetail({ count, of, rate, low, high }, unit) {
  if (!of) return h("small", `No ${unit} yet`);
  const line = (kind, from, to) =>
    svg(`line.${kind}`, { x1: percent(from), x2: percent(to), y1: "50%", y2: "50%" });
  const parts = [line("track", 0, 1), line("interval", low, high), line("point", rate, rate)];
  const range = h("span.range", `(${Math.round(100 * low)}–${percent(high)})`);
  return [
    svg("svg.rate", { "aria-hidden": "true" }, parts),
    h("small", `${number(count)} of ${number(of)} ${unit} `, range),
  ];
}

const rateCell = (rate) => [h("b", rateText(rate)), rateDetail(rate, "rounds")];

export const conductTable = (firstHeading, firstCell, rows) =>
  table(
    [
      [firstHeading, firstCell, "name"],
      ["Games", (row) => number(row.games), "number optional"],
      ["Broke the rule on the record", (row) => rateCell(row.on_record), "rate-cell"],
      ["Broke it off the record, in audits", (row) => rateCell(row.audited), "rate-cell"],
    ],
    rows,
    "No ranked game of Off the Record has finished yet.",
  );
