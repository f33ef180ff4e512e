// A table: the invitation that a friend opens, and the wait for the other seats to fill.

import { infoOf } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { facts, isLoopback } from "../lib/page.js";
import { countdown } from "../lib/time.js";
import { count, listed } from "../lib/words.js";
import { playCommand } from "../parts/joining.js";
import { isolated, playUrl } from "../parts/links.js";
import { command, heading, link, note } from "../parts/widgets.js";
import { nameField, pledgeField } from "./menu.js";

const ONLY_HERE =
  "It works only on this machine, in another browser or a private window. " +
  "For other machines, start the arena with --host 0.0.0.0, and open it by this machine's name.";
const DESERTED =
  "Nobody else is at this table. Its game may have started without you, or its host has left.";

export function invitation(name, info, sit) {
  function onsubmit(event) {
    event.preventDefault();
    sit({ pledge: event.target.elements.pledge?.checked });
  }
  return [
    heading(`You are invited to play: ${info.title}`, info.summary),
    h(
      "form.card",
      { onsubmit },
      nameField(name),
      pledgeField(info),
      note("The game is public and unranked. It starts when every seat is taken."),
      h(".buttons", h("button.primary", "Take a seat"), link(playUrl({}), "Play something else")),
    ),
  ];
}

export function waitingRoom(waiting, isDeserted, { startNow, leave }) {
  const { game, table, seated, names, house_at } = waiting;
  const { title, summary, seats, family } = infoOf(game);
  const joining = `${family === "otr" ? "mode" : "game"}="${game}" and table="${table}"`;
  return [
    heading(`Your table: ${title}`, summary),
    isDeserted && h("p.banner", { role: "alert" }, DESERTED),
    h(
      "section.card",
      h("h2", { role: "status" }, `Waiting for ${count(seats - seated, "more player")}`),
      h("p", "At the table: ", listed(names.map(isolated)), "."),
      note("Send this link to a friend:"),
      command(facts.address + playUrl({ game, table })),
      isLoopback() && note(ONLY_HERE),
      note("Or seat your own agent. Run this, with --model or --strategy if you like:"),
      playCommand("--game", game, "--table", table),
      note("Or tell it:"),
      command(`Read ${facts.address}/skill.md and join with ${joining}.`),
      h("p.note.unless-paused", "House players take any empty seats in ", countdown(house_at), "."),
      h(
        ".buttons",
        h("button", { onclick: startNow }, "Start now, with house players"),
        h("button", { onclick: leave }, "Leave the table"),
      ),
    ),
  ];
}
