// One action, from its form to its result.

import { h, show } from "../lib/dom.js";
import { icon } from "../parts/icons.js";
import { note } from "../parts/widgets.js";
import { act, ask, isExpected, Outage } from "./api.js";
import { answersTo, explainFault, questionOf, text } from "./questions.js";

const RETRY_MS = 2000;
// The second click of a double click must not confirm a preview that the first one brought.
const READING_MS = 1000;

export const button = (words, onclick, kind) =>
  h("button", { type: "button", class: kind, onclick }, words);

/** Opens a dialog with a title. Returns it, its Close button, and a way to fill it. */
export function openDialog(title) {
  const dialog = h("dialog.card", { "aria-label": title, onclose: () => dialog.remove() });
  const close = button("Close", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  const fill = (...contents) =>
    dialog.replaceChildren(h("h2", title), ...contents.flat().filter(Boolean));
  return { dialog, close, fill };
}

export const done = (...words) => h("p.done", { role: "status" }, words);

/** Why a call failed, in the words of the form that has these `questions`. */
export function describe(error, questions = []) {
  if (!isExpected(error)) throw error;
  const { faults, request_id } = error.data ?? {};
  if (request_id) return "Your earlier try was carried out, with its own answers. See the log.";
  return faults?.map((fault) => explainFault(questions, fault)).join(" ") ?? error.message;
}

/**
 * A button that opens an action's form. `describeAction()` gives:
 * - `method`, without its prefix, and `params`, which the answers to `questions` add to;
 * - `title`, and `about`, a sentence on what it does;
 * - `needsReason`, if the arena wants one;
 * - `report(result)`, for what to show of a result in place of its summary;
 * - `remedy(error, onDone)`, for a button that deals with the cause of a refusal;
 * - `onDone()`, which is called once the action has been carried out.
 */
export const offer = (words, describeAction, kind) =>
  button(words, () => openAction({ verb: words, ...describeAction() }), kind);

/**
 * As `offer`, for what cannot be undone. The arena itself says what the action would hit, and acts
 * only if that still holds.
 */
export const offerFinal = (words, describeAction) =>
  button([icon("warning"), words], () =>
    openAction({ verb: words, isFinal: true, ...describeAction() }),
  );

function openAction({ method, params, questions = [], title, about, verb, isFinal, ...extras }) {
  const { dialog, close, fill } = openDialog(title);
  const reason = text("reason", extras.needsReason ? "Reason" : "Reason (optional)", {
    hint: "For the log.",
    maxlength: 500,
    required: extras.needsReason,
  });
  const problem = h("p.problem", { role: "alert" });
  const remedy = h(".buttons");
  const effect = h("p.effect", { role: "status" });
  const submit = h("button", { class: isFinal ? "danger" : "primary" }, verb);
  const answers = () => ({ ...params, ...answersTo(questions) });
  // One id for the dialog, so that trying again after a lost reply does the action only once.
  const request_id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const asked = [...questions, reason];
  let previews = 0;
  let previewed;

  function showPreview(summary) {
    previewed = summary;
    show(effect, summary, " ", h("b", "This cannot be undone."));
  }

  function askAgain(summary) {
    const mine = ++previews;
    showPreview(summary);
    problem.append(" Check what it would do now.");
    close.focus();
    setTimeout(() => mine === previews && (submit.disabled = false), READING_MS);
  }

  function clearRefusal() {
    problem.textContent = "";
    remedy.before(problem);
    remedy.replaceChildren();
  }

  // A remedy is for the answers that were refused, and could hit the wrong thing after a change.
  const dropRemedy = () => remedy.hasChildNodes() && clearRefusal();

  function showRefusal(error) {
    problem.textContent = describe(error, asked);
    if (error.reason === "preview_changed") return askAgain(error.data.preview);
    show(remedy, extras.remedy?.(error, clearRefusal));
    submit.disabled = false;
    const [fault] = error.data?.faults ?? [];
    const node = fault && questionOf(asked, fault)?.node;
    if (!node) return;
    // In a long form on a phone, the foot of the form would be out of sight.
    node.append(problem);
    node.closest("details")?.toggleAttribute("open", true);
    node.querySelector("input, select").focus();
    node.scrollIntoView({ block: "nearest" });
  }

  async function preview() {
    const mine = ++previews;
    const isCurrent = () => mine === previews && dialog.open;
    submit.disabled = true;
    if (questionsPart.querySelector(":invalid")) return show(effect);
    try {
      const { summary } = await ask("preview", { action: method, params: answers() });
      if (!isCurrent()) return;
      showPreview(summary);
      problem.textContent = "";
      submit.disabled = false;
    } catch (error) {
      if (!isCurrent()) return;
      show(effect);
      problem.textContent = describe(error, asked);
      if (error instanceof Outage) setTimeout(() => isCurrent() && preview(), RETRY_MS);
    }
  }

  async function onsubmit(event) {
    event.preventDefault();
    clearRefusal();
    submit.disabled = true;
    try {
      const given = { ...answers(), reason: reason.read(), request_id, previewed };
      const result = await act(method, given);
      extras.onDone?.();
      const report = (await extras.report?.(result)) ?? done(result.summary);
      fill(report, h(".buttons", close));
      close.focus();
    } catch (error) {
      showRefusal(error);
    }
    // It may have been closed while the action was on its way, and a key is shown only once.
    if (!dialog.open) document.body.appendChild(dialog).showModal();
  }

  const nodes = questions.map(({ node }) => node);
  const questionsPart = h(".questions", { oninput: isFinal ? preview : dropRemedy }, nodes);
  const buttons = h(".buttons", submit, close);
  const parts = [questionsPart, effect, reason.node, problem, remedy, buttons];
  fill(about && note(about), h("form", { onsubmit }, parts));
  if (isFinal) preview();
  // Enter, pressed out of habit, must not confirm what cannot be undone.
  (isFinal ? close : dialog.querySelector("input, select")).focus();
}
