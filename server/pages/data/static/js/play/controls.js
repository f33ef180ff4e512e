// The open turn, as the person who has to answer it sees it.

import { deadline } from "../game/board.js";
import { lookOf } from "../game/moves.js";
import { PROPOSALS } from "../game/seats.js";
import { situation } from "../game/situation.js";
import { talk } from "../game/talk.js";
import { turnTitle } from "../lib/about.js";
import { h } from "../lib/dom.js";
import { signed } from "../lib/words.js";
import { icon } from "../parts/icons.js";

const LONGEST_MESSAGE = 280;
const SHORTCUTS = 9;

function face({ game, open }, move) {
  const option = open.situation?.choices.find(({ id }) => id === move);
  if (option) return [h("b", signed(option.points)), h("span", option.text)];
  const { symbol, words } = lookOf(game, move);
  return [symbol, h("span", words)];
}

// The buttons outlast a turn and are never `disabled`, so the keyboard's focus stays on them.
function moveButtons(view, answer) {
  const { choices, your_move, situation } = view.open;
  const button = (move, index) => {
    function onclick({ detail: clicks }) {
      // The house answers at once, so a double click would also settle the next dilemma, unread.
      if (your_move || (situation && clicks > 1)) return;
      answer(move, document.querySelector("[name=proposal]")?.value || undefined);
    }
    const shortcut = index < SHORTCUTS && String(index + 1);
    return h(
      "button",
      {
        onclick,
        "aria-disabled": Boolean(your_move) && "true",
        "aria-keyshortcuts": shortcut,
        class: move === your_move && "chosen",
      },
      face(view, move),
      shortcut && h("kbd", { "aria-hidden": "true" }, shortcut),
    );
  };
  const attributes = { role: "group", "aria-label": "Your move", class: situation && "wordy" };
  return h(".answers", attributes, choices.map(button));
}

const proposalField = () =>
  h(
    "label.field",
    "Urge the others, in public, for the next round",
    h(
      "select",
      { name: "proposal" },
      h("option", { value: "" }, "Say nothing"),
      Object.entries(PROPOSALS).map(([value, words]) => h("option", { value }, words)),
    ),
  );

function messageForm({ open }, say) {
  function onsubmit(event) {
    event.preventDefault();
    say(event.submitter?.name === "pass" ? "" : event.target.elements.message.value);
  }
  const field = { name: "message", maxlength: LONGEST_MESSAGE, autocomplete: "off" };
  return h(
    "form.say",
    { "data-key": open.turn, onsubmit },
    h("label.field", "Your message, which everyone will see", h("input", field)),
    h(".buttons", h("button.primary", "Send"), h("button", { name: "pass" }, "Say nothing")),
  );
}

const waitingFor = (what) =>
  h(
    "p.note",
    { role: "status" },
    icon("sealed"),
    ` Your ${what} is sealed. Waiting for the others…`,
  );

export function controls(view, { answer, say }) {
  const { open, seat, players } = view;
  const title = h("h2", turnTitle(view, open.turn));
  const prompt = open.text && h("p", open.text);
  if (open.phase === "talk") {
    const spoken = waitingFor(open.your_move ? "move" : "message");
    return [
      h("header", title, deadline(view)),
      prompt,
      open.answered[seat] ? spoken : messageForm(view, say),
    ];
  }
  const buttons = moveButtons(view, answer);
  const sealed = open.your_move && waitingFor("move");
  if (!open.situation) {
    const messages = open.messages && talk(view, view.history.length);
    return [h("header", title, deadline(view)), prompt, messages, buttons, sealed];
  }
  return [
    situation(view, open, [players.length > 1 && proposalField(), buttons]),
    deadline(view),
    sealed,
  ];
}

/** The keys 1 to 9 press the moves. */
export function obey(event) {
  const isTyping = event.target.matches("input");
  if (isTyping || event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
  if (/^[1-9]$/.test(event.key))
    document.querySelector(`[aria-keyshortcuts="${event.key}"]`)?.click();
}
