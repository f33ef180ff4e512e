// The arena's settings and the games that it offers now.

import { call } from "./socket.js";
import { label } from "./words.js";

export const about = await call("anthill_about");

// What is left to say of a stored game that the arena no longer offers.
const RETIRED = {
  summary: "",
  family: "arena",
  turn_name: "turn",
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
export const turnTitle = ({ info }, turn) => `${label(info.turn_name)} ${turn}`;
