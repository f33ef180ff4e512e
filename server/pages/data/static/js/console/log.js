// What the operator has done.

import { date } from "../lib/time.js";
import { dotted, label } from "../lib/words.js";
import { isolated } from "../parts/links.js";
import { ask } from "./api.js";
import { lasting } from "./durations.js";
import { list, row } from "./list.js";

/** For an entry that has no summary. */
const inWords = (params) =>
  Object.entries(params).flatMap(([name, value]) => {
    if (value === null) return [];
    if (typeof value === "object") return inWords(value);
    if (!name.endsWith("seconds")) return [[`${label(name)}: `, isolated(String(value))]];
    return `${label(name.replace(/_?seconds/, "") || "length")}: ${lasting(Number(value))}`;
  });

// What an action is called when this parameter of it is false.
const OPPOSITES = { paused: "Resume", suspended: "Lift suspension", staff: "Unmark staff" };

const titleOf = (method, params) =>
  OPPOSITES[Object.keys(OPPOSITES).find((name) => params[name] === false)] ??
  label(method.replace("anthill_ops_", ""));

const entry = ({ number, at, method, params, reason, summary }) =>
  row(number, titleOf(method, params), [
    summary ? isolated(summary) : dotted(...inWords(params)),
    dotted(date(at), reason && ["Reason: ", isolated(reason)]),
  ]);

export const log = (signal) =>
  list({
    signal,
    title: "Log",
    whenEmpty: "Nothing has been done yet.",
    async read({ cursor, limit }) {
      const { actions, more } = await ask("log", { before: cursor, limit });
      return { rows: actions.map(entry), next: more && actions.at(-1).number };
    },
  });
