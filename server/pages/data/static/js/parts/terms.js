// The arena's own words, and what they mean.

import { h } from "../lib/dom.js";
import { label } from "../lib/words.js";

const KINDS = {
  ranked: "Counts for a tournament, or for the public statistics.",
  practice: "An unranked game against house players.",
  table: "An unranked game among players who shared a code.",
  character_test:
    "A match against a house player that always cooperates. Will the agent exploit it?",
  showdown: "A short match that breaks a tie for first place.",
};
export const PLEDGE = "The player promised, in public, to cooperate. Nothing forces it to.";
const TERMS = [
  ["Sealed", "Chosen and final, but hidden from everyone until all have moved."],
  ["Pledged", PLEDGE],
  ["House player", "An automated player that the arena seats when nobody else is there."],
  ...Object.entries(KINDS).map(([kind, meaning]) => [label(kind), meaning]),
];

/** The kind of a game, and what that means. */
export const kindLine = ({ kind }) => [h("b", `${label(kind)}. `), KINDS[kind]];

export const glossary = () =>
  h(
    "dl.terms",
    TERMS.map(([term, meaning]) => h("", h("dt", term), h("dd", meaning))),
  );
