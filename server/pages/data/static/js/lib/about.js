// The arena's settings and its games. All that a page knows of a game comes from here.

import { call } from "./socket.js";
import { label } from "./words.js";

export const about = await call("anthill_about");

// What is left to say of a stored game that the arena no longer offers.
const RETIRED = {
  summary: "",
  family: "arena",
  turn_name: "turn",
  longest: Infinity,
  choices: [],
  rules: [],
  ranking: [],
  timing: [],
  criteria: [],
  settings: {},
};

export const findGame = (name) => about.games.find((game) => game.name === name);
export const infoOf = (name) => findGame(name) ?? { ...RETIRED, name, title: label(name) };
export const titleOf = (name) => infoOf(name).title;

/** "Turn 3", in the game's own word for a turn. */
export const turnTitle = ({ game }, turn) => `${label(infoOf(game).turn_name)} ${turn}`;
