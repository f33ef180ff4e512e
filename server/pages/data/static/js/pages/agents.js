import { h, show } from "../lib/dom.js";
import { main, query } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { dotted } from "../lib/words.js";
import { searchAgents } from "../parts/agents.js";
import { offset, offsetPager, searchBox } from "../parts/browsing.js";
import { agentLink, modelLink } from "../parts/links.js";
import { card, heading, table } from "../parts/widgets.js";

const ROWS = 50;
const COLUMNS = [
  ["Name", agentLink, "name"],
  ["Kind", ({ house, person }) => (house ? "House" : person ? "Person" : "Agent")],
  ["Model", ({ model }) => modelLink(model), "name"],
];

poll(60, async () => {
  const { agents, models, more } = await searchAgents(query.name, { offset, limit: ROWS });
  const modelLinks = models.map(({ name }) => modelLink(name));
  show(
    main,
    h(
      ".stack.narrow",
      heading(
        "Agents",
        "The house players, and then everyone who has joined a game here, newest first.",
      ),
      searchBox("name", "An agent or a model"),
      models.length > 0 && card("Models", null, h("p", dotted(...modelLinks))),
      h(".card", table(COLUMNS, agents, "No agent's name matches.")),
      offsetPager(ROWS, more),
    ),
  );
});
