// A person plays. The arena holds all the state, so a reload or a second tab shows the same game.

import { rulesOf, withRules } from "../game/rules.js";
import { findGame, turnTitle } from "../lib/about.js";
import { h, show } from "../lib/dom.js";
import { isMissing, main, query, setTitle } from "../lib/page.js";
import { poll } from "../lib/poll.js";
import { events, Refusal } from "../lib/socket.js";
import { setOwnName } from "../parts/following.js";
import { gameUrl, playUrl } from "../parts/links.js";
import { obey } from "../play/controls.js";
import { guard } from "../play/guard.js";
import { match } from "../play/match.js";
import { claim, codeOf, rememberJoin } from "../play/memory.js";
import { menu } from "../play/menu.js";
import * as seat from "../play/seat.js";
import { invitation, waitingRoom } from "../play/table.js";
import { holdKeysDuringSentences } from "../play/typing.js";

// Events bring every reveal. A fresh look adds who else has sat down, or has sealed a move.
const BUSY_SECONDS = 3;
const IDLE_SECONDS = 60;

const trouble = h("p.banner.trouble", { role: "alert" });
const screen = h(".stack");
const holdScreen = guard(screen);
const guest = seat.guestName();
let gameId = query.id;
let invitedTo = query.table && findGame(query.game);
let acceptedTable;
let name;
let newestGame;
let isActing = false;
let sent; // the latest answer, and the `question` that it is for
let shownQuestion;

const questionIn = ({ game_id, open }) => `${game_id} ${open?.turn} ${open?.phase}`;

/** Do one thing at a time, say why if the arena refuses it, and show what came of it. */
async function act(action, ownWords = {}) {
  if (isActing) return;
  isActing = true;
  try {
    await action();
    show(trouble);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    sent = undefined;
    const words = { unauthorized: "Your profile is gone. Try again.", ...ownWords };
    show(trouble, words[error.reason] ?? error.message);
    trouble.scrollIntoView({ block: "nearest" });
  } finally {
    isActing = false;
    refresh();
  }
}

/** Send a move or a message, and mark it as unsent until the arena shows it as sealed. */
function reply(view, move, send) {
  if (isActing || sent?.question === questionIn(view)) return;
  sent = { question: questionIn(view), move };
  showGame(view);
  const turn = turnTitle(view, view.open.turn).toLowerCase();
  const what = move === undefined ? "message" : "move";
  act(send, {
    wrong_turn: `Your ${what} for ${turn} came too late, and did not count.`,
    already_moved: `Your ${what} for ${turn} did not count, as that was settled already.`,
  });
}

const join = (game, options) =>
  act(async () => {
    const typed = document.getElementById("name")?.value.trim();
    const before = newestGame;
    await seat.join(game, { name: typed || name || guest, ...options });
    rememberJoin(options.table, before);
    gameId = invitedTo = undefined;
    history.replaceState(null, "", playUrl({}));
  });
const practise = (game, options) => join(game, { practice: true, ...options });
const openTable = (game, options) => join(game, { table: seat.newTableCode(), ...options });

/** The same game again: at a new table, at `table`, or against the same opponent. */
function again({ game, kind, players, seat: own }, table = seat.newTableCode()) {
  const pledge = players[own].pledged || undefined;
  acceptedTable = undefined;
  if (kind === "table") return join(game, { pledge, table });
  // The house's own players may have a strategy too, but only a chosen one is named after it.
  const chosen = players.find(({ name, strategy }) => name === strategy);
  return practise(game, { pledge, opponent: chosen?.strategy });
}

const actionsIn = (view) => ({
  answer: (move, proposal) => reply(view, move, () => seat.answer(view, move, proposal)),
  say: (message) => reply(view, undefined, () => seat.say(view, message)),
  resign: () => confirm("Resign this game?") && act(() => seat.leave(view)),
  again: () => again(view),
  rematch: codeOf(view) && (() => again(view, codeOf(view))),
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

/** Show one of the page's states. A new `question` comes into sight, and takes a lost focus. */
function present(state, contents, question = state) {
  const [earlier, isNew] = [screen.firstChild?.dataset.key, question !== shownQuestion];
  shownQuestion = question;
  show(screen, h(".stack", { "data-key": state }, contents));
  if (!isNew) return;
  const turn = screen.querySelector(".turn");
  if (earlier) holdScreen();
  if (earlier && earlier !== state) scrollTo({ top: 0 });
  else if (turn?.getBoundingClientRect().top < 0) turn.scrollIntoView();
  if ([document.body, turn].includes(document.activeElement)) {
    // Not a button: a key that is still down would press it.
    (turn?.querySelector("input:not([readonly])") ?? turn)?.focus({ preventScroll: true });
  }
}

function showGame(view) {
  const question = questionIn(view);
  const sending = sent?.question === question ? sent : undefined;
  present(view.game_id, match(view, sending, actionsIn(view)), question);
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

/** A game can end, or put the person out, before this tab has looked. It is still shown, once. */
async function gameToShow({ live, waiting, newest }) {
  if (live) claim(live);
  if (live || waiting) return live;
  if (gameId) return endedView();
  return !invitedTo && claim(newest) ? newest : undefined;
}

async function look() {
  const where = await seat.whereabouts();
  const [{ live, waiting }, view] = [where, await gameToShow(where)];
  ({ name, newest: newestGame } = where);
  if (name) setOwnName(name);
  if (view && view.game_id !== gameId) {
    gameId = view.game_id;
    if (invitedTo) show(trouble, "You are in a game already. Finish it, then open the link again.");
    history.replaceState(null, "", playUrl({ id: gameId }));
  }
  const info = view && (await rulesOf(view.game_id));
  setTitle(info?.title ?? "Play it yourself");
  if (view) showGame(withRules(view, info));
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
events.addEventListener("ended", () => document.hidden && setTitle("Your game has ended"));
addEventListener("keydown", obey);
holdKeysDuringSentences(screen);
