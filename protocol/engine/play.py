"""A game in progress, as its rules may read it. It holds no sealed move and no message."""

from typing import Any

from attrs import Factory, define

from ..views import Proposal
from .draws import Draws
from .setup import Setup


@define
class Turn:
    """All that happened in a closed turn, secrets included. Lists go by seat."""

    number: int
    chosen: list[str | None]  # `None` for a seat that did not answer
    moves: list[str | None]  # after any noise
    points: list[int]
    proposals: list[Proposal | None]
    text: str | None = None
    conceded_to: int | None = None  # the seat whose opponent gave this turn up by resigning

    def took_part(self, seat: int) -> bool:
        """A seat need not answer a turn that is conceded to it."""
        return self.moves[seat] is not None or seat == self.conceded_to


@define
class Play:
    """Rules read it, and only the engine changes it."""

    setup: Setup
    draws: Draws
    totals: list[int]  # each seat's points so far
    history: list[Turn] = Factory(list[Turn])
    # For each seat that forfeited: the last turn that it was scored in.
    left_after: dict[int, int] = Factory(dict[int, int])
    dealt: Any = None  # what `Rules.deal` returned

    @property
    def turn(self) -> int:
        """The number of the turn that is being played, from 1."""
        return len(self.history) + 1

    @property
    def forfeited(self) -> list[bool]:
        return [seat in self.left_after for seat in range(len(self.setup.seats))]
