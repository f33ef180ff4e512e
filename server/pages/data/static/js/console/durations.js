import { number } from "../lib/words.js";

/** Largest first: seconds in the unit, its name, and its short name. */
export const UNITS = [
  [86400, "days", "d"],
  [3600, "hours", "h"],
  [60, "minutes", "min"],
  [1, "seconds", "s"],
];

/** In its two largest units: "45 s", "3 min 20 s", "2 h". */
export function lasting(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  const first = UNITS.findIndex(([size]) => whole >= size);
  if (first < 0) return "0 s";
  const part = ([size, , short], place) => {
    const amount = Math.floor((place ? whole % UNITS[first][0] : whole) / size);
    return amount > 0 && `${number(amount)} ${short}`;
  };
  return UNITS.slice(first, first + 2)
    .map(part)
    .filter(Boolean)
    .join(" ");
}
