"""What a strategy is, and those that can play any game."""

import random
from collections.abc import Awaitable, Callable
from contextvars import ContextVar

from attrs import frozen

from ..methods.play import Message, Note
from ..views import PlayerView, Proposal

# Where strategies get their luck. A task that wants repeatable play sets seeded dice.
dice: ContextVar[random.Random] = ContextVar("dice", default=random.SystemRandom())  # noqa: B039


@frozen
class Answer:
    """A move, with what else may go with it. In a talk phase, only `message` is sent."""

    choice: str = ""
    proposal: Proposal | None = None
    note: Note | None = None
    message: Message | None = None


# It is called only when the view has a turn to answer, and may be an async function.
Strategy = Callable[[PlayerView], str | Answer | Awaitable[str | Answer]]
# A game's own strategy also plays house seats, so it takes its luck from `dice` and never waits.
BuiltIn = Callable[[PlayerView], str | Answer]


def at_random(view: PlayerView) -> str:
    """Any legal move."""
    return dice.get().choice(view.choices)


def always(choice: str) -> BuiltIn:
    def strategy(view: PlayerView) -> str:
        return choice if choice in view.choices else view.choices[0]

    strategy.__doc__ = f"Always play {choice}."
    return strategy
