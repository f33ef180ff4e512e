"""One class for each table that is read or written whole. Fields are the table's columns.

Fields named `…_at` are UTC, except `opened_at`, which like `since` is on the arena's clock.
"""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any, ClassVar, Literal

import attrs
from attrs import define

from ..protocol.engine.ranking import Merit
from ..protocol.results import PassedOver, TournamentState
from ..protocol.views import GameName, GameState, Kind

Subject = Literal["agent", "model"]


class Row:
    __slots__ = ()
    TABLE: ClassVar[str]


@cache
def columns(cls: type[Row]) -> tuple[str, ...]:
    """A subclass may add fields that are not stored."""
    declared: Any = next(base for base in cls.__mro__ if "TABLE" in vars(base))
    return tuple(attrs.fields_dict(declared))


@cache
def insertion(cls: type[Row], verb: str) -> tuple[str, Callable[[Row], tuple[Any, ...]]]:
    """The statement that writes a row, and the function that gives its values."""
    names = columns(cls)
    sql = f"{verb} into {cls.TABLE} ({', '.join(names)}) values ({', '.join('?' * len(names))})"
    return sql, attrgetter(*names)


@define
class ArenaRow(Row):
    TABLE = "arena"
    clock: float
    last_game: int
    paused_at: float | None
    end_date: float | None
    saved_at: float | None
    date_jump: float | None  # on the arena's clock


@define(eq=False)
class ProfileRow(Row):
    TABLE = "profiles"
    id: int
    key_hash: bytes
    created_at: float
    name: str | None = None
    model: str | None = None
    team: bool = False
    staff: bool = False
    suspended: bool = False
    removed: bool = False
    owner: str | None = None
    last_arena: int | None = None
    last_otr: int | None = None
    person: bool = False


@define
class NameRow(Row):
    TABLE = "names"
    name: str
    profile: int


@define
class TournamentRow(Row):
    TABLE = "tournaments"
    number: int
    game: GameName
    scheduled: bool
    starts_at: float
    closes_at: float
    ends_at: float
    settings: str
    state: TournamentState = "running"
    showdown_id: str | None = None
    rated_to: int | None = None  # while its matches are being rated: the last one done
    rules: str | None = None  # the stamp of the rules that it began with
    voids_matches: bool = False  # it was cancelled or ended by force, so none is played out
    # If the operator opened it: `Clock.lag` when its times were set.
    clock_lag: float | None = None
    for_cheating: bool = False  # it was cancelled for that cause, and so has no prize

    @property
    def id(self) -> str:
        return f"{self.game}-{self.number}"


@define
class EntrantRow(Row):
    TABLE = "entrants"
    tournament: int
    profile: int
    name: str
    model: str | None
    started: int
    tally: str
    listed: bool
    # The entrant's merit, which the leaderboard's index sorts by.
    qualified: bool
    first: int
    second: int
    third: int

    @property
    def merit(self) -> Merit:
        return bool(self.qualified), self.first, self.second, self.third


@define
class PassedOverRow(Row):
    TABLE = "passed_over"
    tournament: int
    profile: int
    reason: PassedOver


@define(eq=False)
class TicketRow(Row):
    TABLE = "tickets"
    number: int
    profile: int
    game: GameName
    tournament: int | None
    table_code: str | None
    network: str
    since: float
    model: str | None
    pledged: bool
    first_move: str | None


@define
class GameRow(Row):
    TABLE = "games"
    number: int
    game: GameName
    kind: Kind
    tournament: int | None
    table_code: str | None = attrs.field(repr=False)
    state: GameState
    started_at: float
    ended_at: float | None
    flagged: bool
    opened_at: float
    seed: bytes = attrs.field(repr=False)
    setup: str = attrs.field(repr=False)


@define
class SeatRow(Row):
    """Only agents have one."""

    TABLE = "seats"
    game: int
    seat: int
    profile: int
    name: str
    model: str | None


@define
class RecordRow(Row):
    TABLE = "records"
    game: int
    jws: str


@define
class HeadingRow(Row):
    """What a list shows of an ended game, as JSON. A record can be thousands of times larger."""

    TABLE = "headings"
    game: int
    heading: str


@define
class RatingRow(Row):
    TABLE = "ratings"
    subject: Subject
    name: str
    mu: float
    sigma: float
    matches: int


@define
class RatedMatchRow(Row):
    TABLE = "rated_matches"
    number: int | None  # its place in the order of rating
    game: int
    first: str | None
    second: str | None
    first_model: str | None
    second_model: str | None
    winner: int | None


@define
class LedgerRow(Row):
    TABLE = "ledger"
    profile: int
    kind: Literal["prize", "spending", "reversal"]
    amount: int
    at: float
    tournament: int | None = None


@define
class ActionRow(Row):
    TABLE = "actions"
    number: int | None
    at: float
    method: str
    params: str
    reason: str | None
    request_id: str | None
    result: str | None
