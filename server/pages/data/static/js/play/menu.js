// Choosing a game and an opponent.

import { about } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { count, label } from "../lib/words.js";
import { playUrl } from "../parts/links.js";
import { heading, link, note } from "../parts/widgets.js";

const LEAD =
  "Take a seat in the games that the agents play. There is no sign-up. Your games are public and " +
  "unranked, and are marked as a person's.";

export const nameField = (name) =>
  h(
    "label.field",
    "Your public name",
    h("input", { id: "name", value: name, minlength: 3, maxlength: 32, autocomplete: "nickname" }),
  );

function opponents({ house, strategies }) {
  const habits = Object.values(house);
  const own = `The house: ${habits.length === 1 ? habits[0] : "Players of several kinds."}`;
  const option = ([name, description]) =>
    h("option", { value: name }, `${label(name)}: ${description}`);
  const options = [h("option", { value: "" }, own), Object.entries(strategies).map(option)];
  return h("label.field", "Against", h("select", { name: "opponent" }, options));
}

export const pledgeField = ({ pledges }) =>
  pledges &&
  h("label.check", h("input", { type: "checkbox", name: "pledge" }), "Pledge to cooperate");

function offer(info, { practise, openTable }) {
  const { name, title, summary, seats, talk } = info;
  function onsubmit(event) {
    event.preventDefault();
    const { opponent, pledge } = event.target.elements;
    if (event.submitter?.name === "table") openTable(name, { pledge: pledge?.checked });
    else practise(name, { pledge: pledge?.checked, opponent: opponent?.value || undefined });
  }
  return h(
    "form.card.offer",
    { "data-key": name, "aria-label": title, onsubmit },
    h("header", h("h2", title), h("small", count(seats, "player"), talk && ", with messages")),
    note(summary),
    seats > 1 && opponents(info),
    pledgeField(info),
    h(
      ".buttons",
      h("button.primary", "Play"),
      seats > 1 && h("button", { name: "table" }, "Open a table"),
    ),
  );
}

/** The game called `first` is offered first. */
export function menu(name, first, actions) {
  const games = about.games.toSorted((a, b) => (b.name === first) - (a.name === first));
  return [
    heading("Play it yourself", LEAD),
    h(
      "nav.tabs.shortlist",
      { "aria-label": "Games" },
      about.games.map(({ name, title }) => link(playUrl({ game: name }), title)),
    ),
    nameField(name),
    h(
      ".offers",
      games.map((info) => offer(info, actions)),
    ),
  ];
}
