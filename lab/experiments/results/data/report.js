const [condition, mark, search, shown] = ["condition", "mark", "search", "shown"].map((id) =>
  document.getElementById(id),
);
const games = [...document.querySelectorAll(".game")];
// What the players wrote. Prompts are left out, since every game's hold the same words.
const wordsIn = games.map((game) =>
  [...game.querySelectorAll(".words")].map((part) => part.textContent.toLowerCase()).join("\n"),
);

function filter() {
  const wanted = search.value.trim().toLowerCase();
  games.forEach((game, at) => {
    const isInCondition = !condition.value || game.dataset.condition === condition.value;
    const fits = game.dataset.marks.includes(mark.value) && wordsIn[at].includes(wanted);
    game.hidden = !(isInCondition && fits);
  });
  shown.value = `${games.filter((game) => !game.hidden).length} of ${games.length} games`;
}

if (games.length) {
  for (const control of [condition, mark, search]) control.addEventListener("input", filter);
  filter();
}
