"""A game that has been played, as it is saved. Lists go by turn, and then by seat."""

from typing import Any, Literal, NamedTuple

from msgspec import Struct

# `called_off` is for the other seats of a game in which one had an outage.
Ending = Literal["played", "forfeit", "outage", "called_off"]
Details = dict[str, Any]  # columns of the `turns` file


class Table(NamedTuple):
    """Who sits in one game, by name. House players take the other seats."""

    names: tuple[str, ...]
    is_swapped: bool = False


class ModelUsage(Struct, omit_defaults=True):
    """What a model's seat used. `usd` is `None` for a model with no known price."""

    replies: int = 0
    invalid: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    usd: float | None = None
    versions: list[str] = []


class SeatRecord(Struct, omit_defaults=True):
    score: int
    full_score: int
    match_points: int | None = None
    pledged: bool = False
    pledge_on_the_line: int = 0
    pledge_kept: int = 0
    ending: Ending = "played"
    cause: str | None = None
    # By turn: what the seat saw and thought, where that is more than the game's own lists say.
    details: dict[int, Details] | None = None
    pledge_details: Details | None = None  # of a model that was asked whether to pledge
    spending: ModelUsage | None = None


class Played(Struct, omit_defaults=True):
    release: str
    seats: list[SeatRecord]  # the entrants'; house players sit after them
    length: int  # as drawn: a forfeit or an outage ends the game sooner
    table_score: int
    chosen: list[list[str | None]]
    moves: list[list[str | None]]
    points: list[list[int]]
    counts: bool = True  # false after an outage
    timed_out_after: float | None = None  # the plan's `turn_seconds`, if a seat forfeited on time
