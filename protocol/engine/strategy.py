"""What a strategy is, and those that can play any game."""

import random
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Any

from attrs import frozen

from ..methods.play import Message, Note
from ..views import Move, PlayerView
from .moves import legal_in, pick_move

# Where strategies get their luck. A task that wants repeatable play sets seeded dice.
dice: ContextVar[random.Random] = ContextVar("dice", default=random.SystemRandom())  # noqa: B039


class LazyDice:
    """A `random.Random` that is seeded at its first use, as seeding takes longer than a turn."""

    def __init__(self, seed_of: Callable[..., bytes | int], *purpose: object) -> None:
        self._seed_of, self._purpose = seed_of, purpose
        self._dice: random.Random | None = None

    def __getattr__(self, name: str) -> Any:
        self._dice = self._dice or random.Random(self._seed_of(*self._purpose))
        setattr(self, name, method := getattr(self._dice, name))
        return method


@frozen
class Answer:
    """A move, with what else may go with it. In a talk phase, only `message` is sent."""

    choice: Move = ""
    proposal: str | None = None
    note: Note | None = None
    message: Message | None = None


# It is called only when the view has a turn to answer, and may be an async function.
Strategy = Callable[[PlayerView], Move | Answer | Awaitable[Move | Answer]]
# A game's own strategy also plays house seats, so it takes its luck from `dice` and never waits.
BuiltIn = Callable[[PlayerView], Move | Answer]


def at_random(view: PlayerView) -> Move:
    """Any legal move."""
    if choices := view.choices:
        return dice.get().choice(choices)
    return pick_move(legal_in(view), lambda count, _: dice.get().randrange(count))


def always(choice: str) -> BuiltIn:
    def strategy(view: PlayerView) -> str:
        return choice if choice in view.choices else view.choices[0]

    strategy.__doc__ = f"Always play {choice}."
    return strategy
