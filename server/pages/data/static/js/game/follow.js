import { isMissing } from "../lib/page.js";
import { noteCrowd, poll } from "../lib/poll.js";
import { call, events } from "../lib/socket.js";
import { isOffTheRecord } from "../parts/links.js";
import { rulesOf, withRules } from "./rules.js";

// Events carry the moves. A fresh view brings what they do not: watchers, and a removed name.
const FRESH_VIEW_SECONDS = 30;

/**
 * Call `onChange` with the game's public view, now and whenever it changes, until `signal`.
 * If there is no such game, or no longer, call `onMissing`.
 */
export function follow(game_id, { onChange, onMissing, signal }) {
  let view;
  let info;
  let chosenByTurn; // what was chosen before any noise, which only the record tells

  function change(next) {
    view = next;
    if (view.open) noteCrowd(view.watching);
    if (signal?.aborted) return;
    const history = view.history.map((entry, at) => ({ ...entry, chosen: chosenByTurn?.[at] }));
    onChange(withRules({ ...view, history }, info));
    if (view.ended_at && !chosenByTurn && !isOffTheRecord(view)) readFlips();
  }

  async function readFlips() {
    chosenByTurn = [];
    const { record } = await call("anthill_record", { game_id });
    chosenByTurn = record.history.map((entry) => entry.chosen);
    change(view);
  }

  function on(name, apply) {
    const listener = ({ detail }) => {
      if (detail.game_id === view?.game_id && detail.seq >= view.seq) apply(detail);
    };
    events.addEventListener(name, listener, { signal });
  }

  async function refresh() {
    try {
      info ??= await rulesOf(game_id);
      if (!signal?.aborted) change(await call("anthill_watch", { game_id }));
    } catch (error) {
      if (!isMissing(error)) throw error;
      if (!signal?.aborted) onMissing();
    }
  }

  const catchUp = poll(FRESH_VIEW_SECONDS, refresh, signal);
  on("ended", change);
  on("updated", (update) => change({ ...view, ...update }));
  on("revealed", ({ entry, scores, ...update }) => {
    if (entry.turn !== view.history.length + 1) return catchUp();
    const players = view.players.map((player, seat) => ({ ...player, score: scores[seat] }));
    change({ ...view, ...update, players, history: [...view.history, entry] });
  });
  signal?.addEventListener("abort", () => {
    if (!view?.ended_at) call("anthill_unwatch", { game_id });
  });
}
