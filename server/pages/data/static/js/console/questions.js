// The parts of a form. Each has a `name`, its label's `words` and a `node`, and `read()` gives its
// answer as the arena takes it, or undefined for none. Those of settings also have `write(answer)`.
// One that asks for a number has `say(value)`, which puts the arena's value in the form's units.

import { h } from "../lib/dom.js";
import { number } from "../lib/words.js";
import { lasting, UNITS } from "./durations.js";

const input = (attributes) =>
  h("input", { autocomplete: "off", spellcheck: "false", ...attributes });
const option = ([value, words]) => h("option", { value }, words);

let lastId = 0; // one dialog can open another, with questions of the same names

function labelled(name, words, hint, control, beside) {
  control.id = `${name}-${++lastId}`;
  const hintId = `${control.id}-hint`;
  if (hint) control.setAttribute("aria-describedby", hintId);
  return h(
    ".question",
    h("label", { for: control.id }, words),
    h(".answer", control, beside),
    hint && h("small", { id: hintId }, hint),
  );
}

export function text(name, words, { hint, ...attributes } = {}) {
  const box = input(attributes);
  const read = () => box.value.trim() || undefined;
  return { name, words, node: labelled(name, words, hint, box), read };
}

/** `scale` is how many of the shown `unit` make one of the arena's, as 100 for a percentage. */
export function amount(name, words, { hint, unit, scale = 1, ...attributes } = {}) {
  const box = input({ type: "number", step: "any", min: 0, required: true, ...attributes });
  const tidy = (value) => Number(value.toPrecision(12));
  return {
    name,
    words,
    say: (value) => [number(tidy(value * scale)), unit].filter(Boolean).join(" "),
    node: labelled(name, words, hint, box, unit && h("span", unit)),
    read: () => tidy(box.valueAsNumber / scale),
    write: (value) => (box.value = tidy(value * scale)),
  };
}

export function duration(name, words, { hint, seconds = 0 } = {}) {
  // The field has no bounds of its own, since the arena's refusal states the exact ones.
  const box = input({ type: "number", step: "any", required: true });
  const unit = h("select", { "aria-label": `${words}, unit` }, UNITS.toReversed().map(option));
  function write(value) {
    [unit.value] = UNITS.find(([size]) => value && value % size === 0) ?? UNITS.at(-1);
    box.value = value / unit.value;
  }
  write(seconds);
  const read = () => box.valueAsNumber * unit.value;
  return { name, words, node: labelled(name, words, hint, box, unit), read, write, say: lasting };
}

/** `options` are pairs of a value and its words. */
export function select(name, words, options) {
  const box = h("select", options.map(option));
  return { name, words, node: labelled(name, words, null, box), read: () => box.value };
}

/** `options` each have a value, its words and perhaps a hint. The first is chosen at first. */
export function oneOf(name, words, options) {
  const boxes = options.map((_, place) => input({ type: "radio", name, checked: place === 0 }));
  const choice = ([, text, hint], place) =>
    h("label.choice", boxes[place], h("span", text, hint && h("small", hint)));
  return {
    name,
    words,
    node: h("fieldset.question", h("legend", words), options.map(choice)),
    read: () => options[boxes.findIndex((box) => box.checked)][0],
  };
}

export function flag(name, words) {
  const box = input({ type: "checkbox" });
  return {
    name,
    words,
    node: h("label.choice", box, h("span", words)),
    read: () => box.checked,
    write: (value) => (box.checked = value),
  };
}

export const answersTo = (questions) =>
  Object.fromEntries(questions.map(({ name, read }) => [name, read()]));

const BOUNDS = { gt: "more than", ge: "at least", lt: "less than", le: "at most" };

/** The question that one of a refusal's `faults` is about. A question may have `parts`. */
export const questionOf = (questions, { field }) =>
  questions
    .flatMap((question) => question.parts ?? question)
    .find(({ name }) => name === field.split(".").at(-1));

/** One of a refusal's `faults`, with the label and in the units of its question. */
export function explainFault(questions, fault) {
  const { field, problem, bounds } = fault;
  const { words = field, say } = questionOf(questions, fault) ?? {};
  if (problem === "missing") return `“${words}” must not be empty.`;
  if (!bounds || !say) return words ? `${words}: ${problem}.` : `${problem}.`;
  const limits = Object.entries(bounds).map(([kind, bound]) => `${BOUNDS[kind]} ${say(bound)}`);
  return `“${words}” must be ${limits.join(" and ")}.`;
}
