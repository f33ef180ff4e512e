// Keeps a page fresh at a cost that a server with a large audience can bear.

import { events } from "./socket.js";

// Past this many watchers every page slows down in proportion, so their total stays level.
const SMALL_CROWD = 150;
let crowd = 0;

export function noteCrowd(watchers) {
  crowd = Math.max(watchers, crowd * 0.9);
}

/**
 * Run `task` now, about every `seconds`, and after an outage, but never in a hidden tab.
 * The task may return another number of seconds for its next wait. Returns a way to run it early.
 */
export function poll(seconds, task, signal) {
  let timer;
  let isRunning = false;
  let isWanted = false; // again, since the run under way may have read too early

  async function run() {
    clearTimeout(timer);
    isWanted = isRunning;
    if (document.hidden || isRunning || signal?.aborted) return;
    isRunning = true;
    let wait;
    try {
      wait = await task();
    } finally {
      isRunning = false;
      const slowing = Math.max(1, crowd / SMALL_CROWD) * (0.85 + 0.3 * Math.random());
      timer = setTimeout(run, 1000 * (wait ?? seconds) * slowing);
      if (isWanted) run();
    }
  }

  document.addEventListener("visibilitychange", run, { signal });
  // A pause moves deadlines, so its start and its end count as news.
  for (const name of ["connected", "clock"]) events.addEventListener(name, run, { signal });
  run();
  return run;
}
