// Dates and countdowns, by the arena's clock and in the reader's time zone.

import { h } from "./dom.js";

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
let aheadMs = 0;

export function setClock(arenaNow) {
  aheadMs = Date.parse(arenaNow) - Date.now();
}

export const secondsUntil = (time) => (Date.parse(time) - Date.now() - aheadMs) / 1000;

export function duration(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  const [minutes, hours, days] = [60, 3600, 86400].map((unit) => Math.floor(whole / unit));
  if (days) return `${days} d ${hours % 24} h`;
  if (hours) return `${hours} h ${minutes % 60} min`;
  return `${minutes}:${String(whole % 60).padStart(2, "0")}`;
}

export const date = (time) => h("time", { datetime: time }, DATE.format(new Date(time)));

export function countdown(time) {
  const title = DATE.format(new Date(time));
  return h("time.countdown", { datetime: time, title }, duration(secondsUntil(time)));
}

setInterval(() => {
  for (const element of document.querySelectorAll(".countdown")) {
    element.firstChild.data = duration(secondsUntil(element.dateTime));
  }
}, 1000);
