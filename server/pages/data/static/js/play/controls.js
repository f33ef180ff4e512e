// The open turn, as the person who has to answer it sees it.

import { deadline, prompt } from "../game/board.js";
import { learnt, roleBadge, seatFacts } from "../game/facts.js";
import { lookOf, sitsOut, spoken } from "../game/moves.js";
import { proposalWords } from "../game/seats.js";
import { situation } from "../game/situation.js";
import { talk } from "../game/talk.js";
import { turnTitle } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { signed } from "../lib/words.js";
import { icon } from "../parts/icons.js";
import { isolated } from "../parts/links.js";
import { amountForm } from "./amounts.js";
import { cutOffMessage, messageForm } from "./message.js";
import { typingHint } from "./typing.js";

const SHORTCUTS = 9;
const DILEMMA_PROPOSALS = ["play_fair", "bend_rules"];

function face(view, move) {
  const option = view.open.situation?.choices.find(({ id }) => id === move);
  if (option) return [h("b", signed(option.points)), h("span", option.text)];
  const { symbol, words } = lookOf(view, move);
  return [symbol, isolated(words)];
}

// The buttons outlast a turn and are never `disabled`, so the keyboard's focus stays on them.
function moveButtons(view, chosen, play) {
  const { choices, situation } = view.open;
  const button = (move, index) => {
    const shortcut = index < SHORTCUTS && String(index + 1);
    return h(
      "button",
      {
        onclick: () => chosen === null && play(move),
        "aria-disabled": chosen !== null && "true",
        "aria-keyshortcuts": shortcut,
        class: move === chosen && "chosen",
      },
      face(view, move),
      shortcut && h("kbd", { "aria-hidden": "true" }, shortcut),
    );
  };
  const attributes = { role: "group", "aria-label": "Your move", class: situation && "wordy" };
  return h(".answers", attributes, choices.map(button));
}

/** Each turn has a new field, so that a proposal is sent once. */
function proposalField({ open, players }) {
  const proposals = open.situation && players.length > 1 ? DILEMMA_PROPOSALS : open.may_propose;
  if (!proposals) return null;
  return h(
    "label.field",
    { "data-key": open.turn },
    "With your move, urge the others in public",
    h(
      "select",
      { name: "proposal" },
      h("option", { value: "" }, "Say nothing"),
      proposals.map((value) => h("option", { value }, proposalWords(value))),
    ),
  );
}

function moveControls(view, sending, answer) {
  const { amounts, choices, your_move } = view.open;
  const chosen = your_move ?? sending?.move ?? null;
  const play = (move) =>
    answer(move, document.querySelector("[name=proposal]")?.value || undefined);
  const inputs = amounts
    ? your_move === null && amountForm(view, play)
    : choices.length > 0 && moveButtons(view, chosen, play);
  return inputs && [proposalField(view), inputs, chosen === null && typingHint()];
}

/** Where the person's answer is: on its way, sealed, or not asked for. */
function progress(view, sending) {
  const { open, seat } = view;
  const move = open.your_move ?? sending?.move ?? null;
  const isSpeltOut = move !== null && !open.situation;
  const purpose = open.amounts?.length === 1 && `${spoken(view, open.amounts[0].name)} `;
  const spelt = isSpeltOut && [", ", purpose, spoken(view, move), ","];
  const what = [move === null ? "message" : "move", spelt];
  const line = (...words) => h("p.note.progress", { role: "status" }, words);
  if (!open.answered[seat]) {
    if (!sending) return null;
    const offline = " is not sent yet. It will go when the connection is back.";
    return line("Your ", what, h("span.if-online", " is on its way…"), h("b.if-offline", offline));
  }
  if (sitsOut(open, seat)) return line("You have no move to make. Waiting for the others…");
  if (open.phase === "talk" && move === null && !open.your_message)
    return line("Waiting for the talk to end…");
  return line(icon("sealed"), " Your ", what, " is sealed. Waiting for the others…");
}

/** `sending` is the answer to this question that the arena has not acknowledged, if any. */
export function controls(view, sending, { answer, say }) {
  const { open, seat, history } = view;
  const isTalk = open.phase === "talk";
  const moves = !isTalk && moveControls(view, sending, answer);
  if (open.situation)
    return [situation(view, open, moves), deadline(view), progress(view, sending)];
  const own = seatFacts(view, open, seat);
  return [
    h("header", h("h2", turnTitle(view, open.turn), " ", roleBadge(open, seat)), deadline(view)),
    prompt(view),
    own.length > 0 && h("p.facts.own", own),
    learnt(view, history.length, seat),
    isTalk && !open.answered[seat] ? messageForm(view, say) : cutOffMessage(view),
    open.messages && talk(view, history.length),
    moves,
    progress(view, sending),
  ];
}

/** The keys 1 to 9 press the moves. */
export function obey(event) {
  const isTyping = event.target.matches("input");
  if (isTyping || event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
  if (/^[1-9]$/.test(event.key))
    document.querySelector(`[aria-keyshortcuts="${event.key}"]`)?.click();
}
