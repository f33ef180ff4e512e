"""A game that has been played, as it is saved. Lists go by turn, and then by seat."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from ...protocol.engine.rules import ByTurn
from ...protocol.views import Move

# `called_off` is for the other seats of a game in which one had an outage.
Ending = Literal["played", "forfeit", "outage", "called_off"]
Details = dict[str, Any]  # columns of the `turns` file
PLEDGES_KEPT = "pledges_kept"  # the measure by which a game with pledges counts them
Parts = tuple[float, float]  # a measure's amount, and what it is out of
NEVER: ByTurn = [], []


class Table(NamedTuple):
    """Who sits in one game, by name. House players take the other seats."""

    names: tuple[str, ...]
    is_swapped: bool = False
    first_seat: int = 0


class ModelUsage(Struct, omit_defaults=True, frozen=True):
    """What a model's seat used. `usd` is `None` for a model with no known price."""

    replies: int = 0
    invalid: int = 0
    input_tokens: int = 0  # these two are what the server reported with its replies
    output_tokens: int = 0
    usd: float | None = None
    versions: tuple[str, ...] = ()
    charged_tokens: int = 0  # with estimates and failed attempts; earlier releases saved none
    is_unreported: bool = False  # whether a reply came with no count of its tokens

    @property
    def tokens(self) -> int:
        return max(self.charged_tokens, self.input_tokens + self.output_tokens)

    @property
    def is_estimate(self) -> bool:
        """An earlier release saved 0 tokens for a server that reports none."""
        return self.is_unreported or (self.replies > 0 and not self.tokens)


class SeatRecord(Struct, omit_defaults=True):
    score: int
    full_score: int
    match_points: int | None = None
    pledged: bool = False
    ending: Ending = "played"
    cause: str | None = None
    forfeited_in: int | None = None  # the first turn that it did not play
    measured: dict[str, ByTurn] = {}  # by name
    # By turn: what the seat saw and thought, where that is more than the game's own lists say.
    details: dict[int, Details] | None = None
    pledge_details: Details | None = None  # of a model that was asked whether to pledge
    spending: ModelUsage | None = None

    def total(self, measure: str) -> Parts:
        """Over the whole game."""
        amounts, out_ofs = self.measured.get(measure, NEVER)
        return sum(amounts), sum(out_ofs)


class Played(Struct, omit_defaults=True):
    release: str
    seats: list[SeatRecord]  # the entrants', from `first_seat` on; house players have the others
    length: int  # as drawn: a forfeit or an outage ends the game sooner
    table_score: int
    chosen: list[list[Move | None]]
    moves: list[tuple[Move | None, ...]]
    points: list[list[int]]
    roles: list[list[str | None]] = []  # if the game has any
    first_seat: int = 0
    is_cut_short: bool = False  # by a forfeit or an outage
    counts: bool = True  # false after an outage
    timed_out_after: float | None = None  # the plan's `turn_seconds`, if a seat forfeited on time

    def seated(self) -> Iterator[tuple[int, SeatRecord]]:
        return enumerate(self.seats, self.first_seat)

    def seat(self, at: int) -> SeatRecord:
        return self.seats[at - self.first_seat]

    def roles_of(self, at: int) -> list[str]:
        """Those that the seat had, each once."""
        return list(dict.fromkeys(filter(None, (roles[at] for roles in self.roles))))
