// A person plays. The arena holds all the state, so a reload or a second tab shows the same game.

import { findGame, titleOf } from "../lib/about.js";
import { h, show } from "../lib/dom.js";
import { isMissing, main, query, setTitle } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { events, Refusal } from "../lib/socket.js";
import { gameUrl, playUrl } from "../parts/links.js";
import { obey } from "../play/controls.js";
import { match } from "../play/match.js";
import { menu } from "../play/menu.js";
import * as seat from "../play/seat.js";
import { invitation, waitingRoom } from "../play/table.js";

// Events bring every reveal. A fresh look adds who else has sat down, or has sealed a move.
const BUSY_SECONDS = 3;
const IDLE_SECONDS = 60;
// The turn had moved on, which the next look shows.
const OVERTAKEN = ["wrong_turn", "already_moved"];

const trouble = h("p.banner.trouble", { role: "alert" });
const screen = h(".stack");
const guest = seat.guestName();
let gameId = query.id;
let invitedTo = query.table && findGame(query.game);
let acceptedTable;
let name;
let isActing = false;

/** Do one thing at a time, say why if the arena refuses it, and show what came of it. */
async function act(action) {
  if (isActing) return;
  isActing = true;
  try {
    await action();
    show(trouble);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!OVERTAKEN.includes(error.reason)) {
      show(
        trouble,
        error.reason === "unauthorized" ? "Your profile is gone. Try again." : error.message,
      );
      trouble.scrollIntoView({ block: "nearest" });
    }
  } finally {
    isActing = false;
    refresh();
  }
}

const join = (game, options) =>
  act(async () => {
    const typed = document.getElementById("name")?.value.trim();
    await seat.join(game, { name: typed || name || guest, ...options });
    gameId = invitedTo = undefined;
    history.replaceState(null, "", playUrl({}));
  });
const practise = (game, options) => join(game, { practice: true, ...options });
const openTable = (game, options) => join(game, { table: seat.newTableCode(), ...options });

function again({ game, kind, players, seat: own }) {
  const pledge = players[own].pledged || undefined;
  if (kind === "table") return openTable(game, { pledge });
  return practise(game, { pledge, opponent: players.find(({ strategy }) => strategy)?.strategy });
}

const actionsIn = (view) => ({
  answer: (move, proposal) => act(() => seat.answer(view, move, proposal)),
  say: (message) => act(() => seat.say(view, message)),
  resign: () => confirm("Resign this game?") && act(() => seat.leave(view)),
  again: () => again(view),
});

const actionsAt = (waiting) => ({
  startNow: () => join(waiting.game, { table: waiting.table, start_now: true }),
  leave: () => act(() => seat.leave(waiting)),
});

/** An address that was copied from another person's browser leads to their game's public page. */
async function endedView() {
  try {
    return await seat.ownView(gameId);
  } catch (error) {
    if (!isMissing(error) && error.reason !== "unauthorized") throw error;
    location.replace(gameUrl({ game_id: gameId }));
  }
}

/** Show one of the page's states. If that takes the focused control away, focus the next one. */
function present(state, contents) {
  const earlier = screen.firstChild?.dataset.key;
  show(screen, h(".stack", { "data-key": state }, contents));
  if (earlier && earlier !== state) scrollTo({ top: 0 });
  const lost = [document.body, screen.querySelector(".turn")];
  if (lost.includes(document.activeElement)) {
    // Not a button: a key that is still down would press it.
    const next = screen.querySelector(".turn input") ?? screen.querySelector(".turn");
    next?.focus({ preventScroll: true });
  }
}

function showTable(waiting) {
  if (invitedTo && waiting.table !== query.table)
    show(trouble, "You are at another table. Leave it to take up this invitation.");
  // A code is free again once its game has started, so a late guest opens a new table with it.
  const isDeserted = waiting.table === acceptedTable && waiting.seated === 1;
  present("waiting", h(".stack.narrow", waitingRoom(waiting, isDeserted, actionsAt(waiting))));
}

function showInvitation() {
  function sit(options) {
    acceptedTable = query.table;
    join(invitedTo.name, { table: query.table, ...options });
  }
  present("invited", h(".stack.narrow", invitation(name ?? guest, invitedTo, sit)));
}

async function look() {
  const { view: live, waiting, name: known } = await seat.whereabouts();
  name = known;
  const view = live ?? (gameId && !waiting ? await endedView() : undefined);
  if (view && view.game_id !== gameId) {
    gameId = view.game_id;
    if (invitedTo) show(trouble, "You are in a game already. Finish it, then open the link again.");
    history.replaceState(null, "", playUrl({ id: gameId }));
  }
  setTitle(view ? titleOf(view.game) : "Play it yourself");
  if (view) present(view.game_id, match(view, actionsIn(view)));
  else if (waiting) showTable(waiting);
  else if (invitedTo) showInvitation();
  else present("menu", menu(name ?? guest, query.game, { practise, openTable }));
  return live || waiting ? BUSY_SECONDS : IDLE_SECONDS;
}

if (query.table && !invitedTo) show(trouble, "That invitation names no game that is played here.");
main.replaceChildren(trouble, screen);
const refresh = poll(BUSY_SECONDS, look);
for (const event of ["started", "revealed", "updated", "ended"])
  events.addEventListener(event, refresh);
events.addEventListener("clock", () => show(trouble)); // a refusal for a pause ends with it
// A host is often in another tab, sending the link, when the first deadline starts to run.
events.addEventListener("started", () => document.hidden && setTitle("Your game has started"));
addEventListener("keydown", obey);
