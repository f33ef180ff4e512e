// A tournament's settings, as questions.

import { h } from "../lib/dom.js";
import { amount, answersTo, duration, flag } from "./questions.js";

const settingQuestions = () => [
  amount("per_tournament", "Matches for each agent", { min: 1, step: 1 }),
  duration("house_wait_seconds", "Wait for an opponent", { hint: "Then a house player sits in." }),
  duration("first_move_seconds", "Time for the first move"),
  duration("turn_seconds", "Time for each later move"),
  amount("flip_chance", "Chance of a flipped move", {
    hint: "In the Trust Game.",
    unit: "%",
    scale: 100,
    max: 100,
  }),
  amount("cooldown_days", "No second prize within", { unit: "days" }),
  flag("admit_new_profiles", "Admit profiles made after its start"),
];

/** One question for all settings. Its answer holds those that differ from what was written. */
export function settings(initial) {
  const questions = settingQuestions();
  let written;
  function write(values) {
    for (const question of questions) question.write(values[question.name]);
    written = answersTo(questions);
  }
  function read() {
    const answers = Object.entries(answersTo(questions));
    return Object.fromEntries(answers.filter(([name, answer]) => answer !== written[name]));
  }
  write(initial);
  const nodes = questions.map(({ node }) => node);
  return { name: "settings", node: h(".settings", nodes), parts: questions, read, write };
}
