"""A game in progress, as its rules may read it. It holds no sealed move and no message."""

from collections.abc import Sequence
from typing import Any

from attrs import define
from msgspec import Struct

from ..views import Move
from .draws import Draws
from .setup import Setup
from .visibility import Audience, Fact


@define
class Opening:
    """What the rules said when a turn opened. Lists go by seat, or are empty if unused."""

    sitting_out: Sequence[int] = ()
    out: Sequence[int] = ()  # those of them that the rules have put out for good
    # Seats that sit out, and did not miss the last turn that they were asked in.
    in_good_standing: Sequence[int] = ()
    is_secret: bool = False
    roles: Sequence[str | None] = ()
    roles_seen_by: Sequence[Audience] = ()
    heard_by: Sequence[Audience] = ()
    facts: Sequence[Fact] = ()


@define
class Closing:
    """What the rules said when a turn closed. Lists go by seat."""

    moves_seen_by: Sequence[Audience]
    points_seen_by: Sequence[Audience]
    costs_if_seen: Sequence[int]
    facts: Sequence[Fact]


# Most games open every turn alike: all are asked, and there is nothing more to say.
PLAIN = Opening()


class Turn(Struct):
    """All that happened in a closed turn, secrets included. Lists go by seat."""

    number: int
    chosen: list[Move | None]  # `None` for a seat that did not answer, or was not asked
    moves: list[Move | None]  # after any noise
    points: list[int]
    proposals: list[str | None]
    text: str | None = None
    conceded_to: int | None = None  # the seat whose opponent gave this turn up by resigning
    state: Any = None  # `play.state` while this turn was open
    opening: Opening = PLAIN
    closing: Closing | None = None  # `None` if all was public

    def was_asked(self, seat: int) -> bool:
        return seat not in self.opening.sitting_out

    def role(self, seat: int) -> str | None:
        return self.opening.roles[seat] if self.opening.roles else None

    def took_part(self, seat: int) -> bool:
        """A seat need not answer a turn that it sits out, or one that is conceded to it."""
        return (
            self.moves[seat] is not None
            or seat == self.conceded_to
            or seat in self.opening.in_good_standing
        )

    def points_shown(self, seat: int, ended: bool) -> int:
        """The seat's points, less any cost of a move that the public has seen."""
        closing = self.closing
        if closing and closing.moves_seen_by[seat].includes(None, ended):
            return self.points[seat] - closing.costs_if_seen[seat]
        return self.points[seat]

    def all_points_shown(self, ended: bool) -> list[int]:
        if self.closing and any(self.closing.costs_if_seen):
            return [self.points_shown(seat, ended) for seat in range(len(self.points))]
        return self.points


class Play(Struct):
    """What a game's rules are given. They read it, and only the engine changes it."""

    setup: Setup
    draws: Draws
    totals: list[int]  # each seat's points so far
    history: list[Turn] = []
    # For each seat that forfeited: the last turn that it was scored in.
    left_after: dict[int, int] = {}
    dealt: Any = None  # what `Rules.deal` returned
    state: Any = None  # what `Rules.first_state`, or the latest `Rules.next_state`, returned

    @property
    def turn(self) -> int:
        """The number of the turn that is being played, from 1."""
        return len(self.history) + 1

    @property
    def forfeited(self) -> list[bool]:
        return [seat in self.left_after for seat in range(len(self.setup.seats))]

    @property
    def material(self) -> Any:
        """What `Rules.material` returned."""
        return self.setup.material
