// Any result of an operator's method, shown without knowing which.

import { h } from "../lib/dom.js";
import { date } from "../lib/time.js";
import { joined, label } from "../lib/words.js";
import { isolated } from "../parts/links.js";
import { command, table } from "../parts/widgets.js";

export function value(name, content) {
  if (content === null || content.length === 0) return "–";
  if (name === "key") return command(content);
  if (name === "at" || name.endsWith("_at")) return date(content);
  if (typeof content === "boolean") return content ? "Yes" : "No";
  if (typeof content !== "object") return isolated(content);
  if (!Array.isArray(content)) return fields(content);
  if (typeof content[0] !== "object") return joined(content.map(isolated), ", ");
  const column = (key) => [label(key), (row) => value(key, row[key])];
  return table(Object.keys(content[0]).map(column), content);
}

export const fields = (object) =>
  h(
    "dl.fields",
    Object.entries(object).map(([name, content]) => [
      h("dt", label(name)),
      h("dd", value(name, content)),
    ]),
  );
