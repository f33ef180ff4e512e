const [condition, search, shown] = ["condition", "search", "shown"].map((id) =>
  document.getElementById(id),
);
const games = [...document.querySelectorAll(".game")];

function filter() {
  const words = search.value.toLowerCase();
  for (const game of games) {
    const isInCondition = !condition.value || game.dataset.condition === condition.value;
    game.hidden = !isInCondition || (words && !game.textContent.toLowerCase().includes(words));
  }
  shown.value = `${games.filter((game) => !game.hidden).length} of ${games.length} games`;
}

if (games.length) {
  condition.addEventListener("change", filter);
  search.addEventListener("input", filter);
  filter();
}
