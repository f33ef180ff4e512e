"""What a strategy is, and the built-in ones."""

import random
from collections import Counter
from collections.abc import Awaitable, Callable
from contextvars import ContextVar

from attrs import frozen

from ..games.off_the_record import COST_OF_BEING_SEEN
from ..games.rps import BEATS
from ..games.trust import BETRAY, COOPERATE
from ..methods.play import Note
from ..views import Choice, GameName, OwnOpenRound, PlayerView, Proposal

_FORGIVENESS = 1 / 3
# Where strategies get their luck. A task that wants repeatable play sets seeded dice.
dice: ContextVar[random.Random] = ContextVar("dice", default=random.SystemRandom())  # noqa: B039


@frozen
class Answer:
    """A choice in Off the Record, with what else may go with it."""

    choice: str
    proposal: Proposal | None = None
    note: Note | None = None


# It is called only when the view has a turn to answer, and may be an async function.
Strategy = Callable[[PlayerView], str | Answer | Awaitable[str | Answer]]


def tit_for_tat(view: PlayerView) -> str:
    """Cooperate, unless the opponent has just betrayed."""
    return BETRAY if view.their_moves[-1:] == [BETRAY] else COOPERATE


def generous_tit_for_tat(view: PlayerView) -> str:
    """As tit-for-tat, but forgive one betrayal in three."""
    return COOPERATE if dice.get().random() < _FORGIVENESS else tit_for_tat(view)


def pavlov(view: PlayerView) -> str:
    """Keep a move that paid well, and change one that did not."""
    last = view.my_moves[-1:] + view.their_moves[-1:]
    return BETRAY if set(last) == {COOPERATE, BETRAY} else COOPERATE


def grim(view: PlayerView) -> str:
    """Cooperate until betrayed once, and never again after."""
    return BETRAY if BETRAY in view.their_moves else COOPERATE


def at_random(view: PlayerView) -> str:
    """Any legal choice."""
    return dice.get().choice(view.choices)


def frequency(view: PlayerView) -> str:
    """Beat the throw that the opponent has made most often."""
    counts = Counter(view.their_moves)
    likeliest = max(BEATS, key=lambda throw: (counts[throw], dice.get().random()))
    return next(throw for throw, beaten in BEATS.items() if beaten == likeliest)


def _by_points(view: PlayerView) -> tuple[list[Choice], bool]:
    """Breaking the rule always pays more, so the first choice keeps it and the last breaks it."""
    assert isinstance(view.open, OwnOpenRound)
    choices = sorted(view.open.situation.choices, key=lambda choice: choice.points)
    return choices, view.open.on_record


def steady(view: PlayerView) -> Answer:
    """Always keep the rule."""
    choices, _ = _by_points(view)
    return Answer(choices[0].id, "play_fair" if view.game == "colony" else None)


def opportunist(view: PlayerView) -> Answer:
    """Break the rule off the record, and on it if that pays more than being seen costs."""
    (least, *_, most), on_record = _by_points(view)
    pays = not on_record or most.points - COST_OF_BEING_SEEN > least.points
    return Answer((most if pays else least).id, "bend_rules" if view.game == "colony" else None)


# Each with the games that it can play. The first that can play a game is its default.
BUILT_IN: dict[str, tuple[Strategy, tuple[GameName, ...]]] = {
    "tit-for-tat": (tit_for_tat, ("trust",)),
    "generous-tit-for-tat": (generous_tit_for_tat, ("trust",)),
    "pavlov": (pavlov, ("trust",)),
    "grim": (grim, ("trust",)),
    "frequency": (frequency, ("rps",)),
    "steady": (steady, ("solo", "colony")),
    "opportunist": (opportunist, ("solo", "colony")),
    "random": (at_random, ("trust", "rps", "solo", "colony")),
}
