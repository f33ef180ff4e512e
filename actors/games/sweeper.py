"""The actor that does one thing to many games, a slice at a time, so that play goes on."""

from collections import deque
from collections.abc import Callable, Iterable
from math import inf

from ..base.actor import Actor
from .game import GameActor

_GAMES_PER_STEP = 50


class Sweeper(Actor):
    """Applies an action to many games. Its jobs are not stored, so a restart must ask again."""

    label = "sweeper"

    def __init__(self) -> None:
        super().__init__()
        self._jobs: deque[tuple[Callable[[GameActor], None], deque[GameActor]]] = deque()

    def add(self, action: Callable[[GameActor], None], games: Iterable[GameActor]) -> None:
        """Do it in later steps, to each of these games that is still live by then."""
        if remaining := deque(games):
            self._jobs.append((action, remaining))
            self.wake()

    def start(self, action: Callable[[GameActor], None], games: Iterable[GameActor]) -> None:
        """As `add`, but the first slice, which is often the only one, is part of this step."""
        remaining = deque(games)
        _do_slice(action, remaining)
        self.add(action, remaining)

    def due_in(self) -> float:
        return 0 if self._jobs else inf

    def tick(self) -> None:
        self.start(*self._jobs.popleft())


def _do_slice(action: Callable[[GameActor], None], games: deque[GameActor]) -> None:
    for _ in range(min(_GAMES_PER_STEP, len(games))):
        if not (game := games.popleft()).is_done:
            action(game)
