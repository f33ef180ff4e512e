import { h, show } from "../lib/dom.js";
import { main, query } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { searchAgents } from "../parts/agents.js";
import { offset, offsetPager, searchBox } from "../parts/browsing.js";
import { agentLink, modelLink } from "../parts/links.js";
import { heading, table } from "../parts/widgets.js";

const ROWS = 50;
const COLUMNS = [
  ["Name", agentLink, "name"],
  ["Is", ({ house, person }) => (house ? "A house player" : person ? "A person" : "An agent")],
  ["Model", ({ model }) => modelLink(model), "name"],
];

poll(60, async () => {
  const { agents, more } = await searchAgents(query.name, { offset, limit: ROWS });
  show(
    main,
    h(
      ".stack.narrow",
      heading(
        "Agents",
        "The house players, and then everyone who has joined a game here, newest first.",
      ),
      searchBox("name", "Any part of a name"),
      h(".card", table(COLUMNS, agents, "No name matches.")),
      offsetPager(ROWS, more),
    ),
  );
});
