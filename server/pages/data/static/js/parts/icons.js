// Every meaning has a shape of its own, so that none rests on colour.

import { svg } from "../lib/dom.js";

const EYE = "M2 12q4-7 10-7t10 7q-4 7-10 7T2 12zM9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0";
const OUTLINES = {
  cooperate: "M12 20.5l-7.5-7.7a4.9 4.9 0 0 1 7.5-6.3a4.9 4.9 0 0 1 7.5 6.3z",
  betray: "M21 3l-1 5.5-9 8-3.5-3.5 8-9zM5 10.5l8.5 8.5M9 15l-5.5 5.5",
  rock: "M3 15l3-8 7-3 6 4 2 8-4 4H7zM6 7l5 5 8-4M11 12l-1 8",
  paper: "M5 3h9l5 5v13H5zM14 3v5h5M9 13h6M9 17h6",
  scissors:
    "M6 3l9.5 13M18 3L8.5 16M4 18a3 3 0 1 0 6 0a3 3 0 1 0-6 0M14 18a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
  kept: "M4 13l5 5L20 6",
  broke: "M6 6l12 12M18 6L6 18",
  missed: "M7 12h10",
  idle: "M11 12a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  out: "M5 12a7 7 0 1 0 14 0a7 7 0 1 0-14 0M7 17L17 7",
  covered: `${EYE}M4 21L20 3`,
  eye: EYE,
  sealed: "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4",
  unknown: "M8 8.5a4 4 0 1 1 6 3.5q-2 1-2 3.5M12 19.5v.1",
  flipped: "M4 8h16l-4-4M20 16H4l4 4",
  audited: "M3 10a7 7 0 1 0 14 0a7 7 0 1 0-14 0M15 15l6 6",
  trophy: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3q0 6 4.5 6M17 6h4q0 6-4.5 6M12 15v5M8 20h8",
  warning: "M12 3l10 18H2zM12 10v5M12 18v.1",
  person: "M8 7a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4 21a8 7 0 0 1 16 0",
  copy: "M9 9h12v12H9zM15 5V3H3v12h2",
  first: "M6 5v14M18 5l-7 7 7 7",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l7 7-7 7",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
};
const SEAT_SHAPES = [
  "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
  "M-4.5-4.5h9v9h-9z",
  "M0-5.5l6 10h-12z",
  "M0-6l6 6-6 6-6-6z",
  "M-2-5.5h4v3.5h3.5v4H2v3.5h-4V2h-3.5v-4H-2z",
  "M0 5.5l6-10h-12z",
  "M0-6.5l1.9 4.2 4.6.4-3.5 3.1 1 4.5-4-2.4-4 2.4 1-4.5-3.5-3.1 4.6-.4z",
  "M-5-5.5h10L1.5 0 5 5.5H-5L-1.5 0z",
];

export const icon = (name) =>
  svg(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: OUTLINES[name] }),
  );

const isHollow = (seat) => seat >= SEAT_SHAPES.length;

/** The class that gives a seat its colour. A hollow shape gets another than its solid twin. */
export const seatClass = (seat) => `seat-${(seat + 3 * isHollow(seat)) % SEAT_SHAPES.length}`;

export const seatShape = (seat) =>
  svg(`path.shape.${seatClass(seat)}`, {
    class: isHollow(seat) && "hollow",
    d: SEAT_SHAPES[seat % SEAT_SHAPES.length],
  });

export const seatMark = (seat) =>
  svg("svg.mark", { viewBox: "-6 -6 12 12", "aria-hidden": "true" }, seatShape(seat));
