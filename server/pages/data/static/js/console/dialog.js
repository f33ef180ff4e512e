// One operation, from its form to its result. What cannot be undone is confirmed in between.

import { h } from "../lib/dom.js";
import { Refusal } from "../lib/socket.js";
import { label } from "../lib/words.js";
import { fields } from "./values.js";

const REQUEST_ID = "request_id";

function control({ name, type, required, choices, default: usual }, given) {
  const shared = { name, required, "aria-describedby": `about-${name}` };
  const initial = String(given ?? usual ?? "");
  const options =
    type === "boolean"
      ? [
          ["true", "Yes"],
          ["false", "No"],
        ]
      : choices?.map((choice) => [choice, choice]);
  if (!options)
    return h("input", { ...shared, value: initial, autocomplete: "off", spellcheck: "false" });
  const option = ([value, words]) => h("option", { value, selected: value === initial }, words);
  return h("select", shared, initial === "" && option(["", "Choose…"]), options.map(option));
}

const question = (field, given) =>
  h(
    ".question",
    h(
      "label",
      h("span", label(field.name), !field.required && h("small", " optional")),
      control(field, given),
    ),
    h("small", { id: `about-${field.name}` }, field.description),
  );

/** The arena reads numbers, booleans and objects from text. An empty answer is no answer. */
const answers = (form) =>
  Object.fromEntries([...new FormData(form)].filter(([, text]) => text.trim() !== ""));

/** `send(method, params)` makes the call, and `given` fills the form in. */
export function openOperation(operation, given, send) {
  const { name, method, description, effect } = operation;
  const asked = operation.fields.filter((field) => field.name !== REQUEST_ID);
  const dialog = h("dialog.card", { "aria-label": label(name), onclose: () => dialog.remove() });
  const problem = h("p.problem", { role: "alert" });
  const button = (words, onclick, kind) =>
    h("button", { type: "button", class: kind, onclick }, words);
  const close = () => dialog.close();

  function turnTo(...contents) {
    dialog.replaceChildren(h("h2", label(name)), h("p", description), ...contents);
    dialog.querySelector("input, select, button")?.focus();
  }

  async function perform(params) {
    // With an id, a call that is sent again after a dropped connection happens only once.
    const hasId = asked.length < operation.fields.length;
    const id = hasId && { [REQUEST_ID]: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    turnTo(h("p", { role: "status" }, "Sending…"));
    try {
      const result = await send(method, { ...params, ...id });
      const outcome = Object.keys(result).length ? fields(result) : h("p.done", "Done.");
      turnTo(outcome, h(".buttons", button("Close", close)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem.textContent = error.message;
      turnTo(form);
    }
  }

  function confirm(params) {
    const back = button("Go back", () => turnTo(form));
    const proceed = button(`Yes, ${label(name).toLowerCase()}`, () => perform(params), "danger");
    turnTo(fields(params), h("p.problem", "This cannot be undone."), h(".buttons", back, proceed));
  }

  function onsubmit(event) {
    event.preventDefault();
    problem.textContent = "";
    (effect === "irreversible" ? confirm : perform)(answers(form));
  }

  const submit = h("button.primary", effect === "irreversible" ? "Continue" : "Send");
  const questions = asked.map((field) => question(field, given[field.name]));
  const form = h(
    "form",
    { onsubmit },
    questions,
    problem,
    h(".buttons", submit, button("Close", close)),
  );
  turnTo(form);
  document.body.append(dialog);
  dialog.showModal();
}
