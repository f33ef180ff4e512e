// Who has yet to qualify in a tournament, and its standings as a file.

import { h } from "../lib/dom.js";
import { joined, number } from "../lib/words.js";
import { isolated } from "../parts/links.js";
import { ask } from "./api.js";
import { button, describe, openDialog } from "./dialog.js";

const KEEP_FILE_MS = 60_000;

/** Their names, grouped by what they still need. */
export function unqualifiedList({ unqualified, entrants, qualified }) {
  if (!unqualified.length) return null;
  const names = (agents) =>
    joined(
      agents.map(({ name }) => h("b", isolated(name))),
      ", ",
    );
  const line = ([needs, agents]) =>
    h("li", names(agents), needs && [agents.length > 1 ? " each need " : " needs ", needs]);
  const unnamed = entrants - qualified - unqualified.length;
  return h(
    ".unqualified",
    h("h4", "Not qualified yet"),
    h(
      "ul",
      [...Map.groupBy(unqualified, ({ needs }) => needs)].map(line),
      unnamed > 0 && h("li", `The download has the other ${number(unnamed)}.`),
    ),
  );
}

async function download(tournament_id) {
  try {
    const { csv } = await ask("standings", { tournament_id });
    const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
    h("a", { href, download: `${tournament_id}-standings.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
  } catch (error) {
    const { fill, close } = openDialog(`Standings of ${tournament_id}`);
    fill(h("p.problem", { role: "alert" }, describe(error)), h(".buttons", close));
  }
}

export const downloadButton = ({ tournament_id }) =>
  button("Download standings", () => download(tournament_id));
