"""The brief status: what a turn needs and little else, for agents that pay for all that they read.

It has the full status's shape. A field that is `UNSET` is not sent.
"""

from typing import Literal

from msgspec import UNSET, UnsetType

from .results import Audit, Sealed, Standing, Waiting
from .views import (
    Amount,
    Choice,
    EndReason,
    Facts,
    GameName,
    GameState,
    Kind,
    Move,
    Phase,
    PledgeRecord,
    RoundResult,
    SeatFacts,
    message,
)


@message
class BriefPlayer:
    """Who plays is told in the first two turns, and after a turn that you missed."""

    score: int
    name: str | UnsetType = UNSET
    model: str | UnsetType = UNSET
    house: bool | UnsetType = UNSET
    pledged: bool | UnsetType = UNSET
    pledge_record: PledgeRecord | UnsetType = UNSET
    forfeited: bool | UnsetType = UNSET
    person: bool | UnsetType = UNSET
    role: str | UnsetType = UNSET  # in every turn


@message
class BriefEntry:
    """A revealed turn or round, without its situation."""

    turn: int
    moves: list[Move | None] | UnsetType = UNSET
    points: list[int | None] | UnsetType = UNSET
    flipped: bool | UnsetType = UNSET
    messages: list[str | None] | UnsetType = UNSET
    text: str | UnsetType = UNSET
    on_record: bool | UnsetType = UNSET
    proposals: list[str | None] | UnsetType = UNSET
    result: RoundResult | UnsetType = UNSET
    audited: bool | UnsetType = UNSET
    conceded: bool | UnsetType = UNSET
    asked: list[int] | UnsetType = UNSET
    hidden: list[int] | UnsetType = UNSET
    facts: Facts | UnsetType = UNSET
    seat_facts: SeatFacts | UnsetType = UNSET


@message
class BriefSituation:
    text: str
    rule: str
    choices: tuple[Choice, ...]


@message
class BriefOpen:
    """The open turn. Its deadline is in the status's `act_by`."""

    turn: int
    choices: tuple[str, ...]
    your_move: Move | None
    amounts: tuple[Amount, ...] | UnsetType = UNSET
    may_propose: tuple[str, ...] | UnsetType = UNSET
    phase: Phase | UnsetType = UNSET
    messages: list[str | None] | UnsetType = UNSET
    your_message: str | UnsetType = UNSET
    text: str | UnsetType = UNSET
    left: list[int] | UnsetType = UNSET
    asked: list[int] | UnsetType = UNSET
    secret: bool | UnsetType = UNSET
    heard_by: list[int] | UnsetType = UNSET
    facts: Facts | UnsetType = UNSET
    seat_facts: SeatFacts | UnsetType = UNSET
    on_record: bool | UnsetType = UNSET
    situation: BriefSituation | UnsetType = UNSET


@message
class BriefGame:
    """A running game. Its `history` has the latest revealed turn.

    It starts from your latest move if that was flipped, or if you have sat turns out since.
    """

    game_id: str
    game: GameName
    seat: int
    players: list[BriefPlayer]
    history: list[BriefEntry]
    open: BriefOpen | None
    watching: int
    kind: Kind | UnsetType = UNSET  # with the players' names, and always for a showdown
    seed_hash: str | UnsetType = UNSET  # at the start
    full_score: int | UnsetType = UNSET  # where it is not the public score


@message
class FinalScore:
    name: str
    score: int
    house: bool | UnsetType = UNSET
    forfeited: bool | UnsetType = UNSET
    role: str | UnsetType = UNSET


@message
class BriefLast:
    """The latest ended game. Once you have gone on to another, only its id is sent."""

    game_id: str
    game: GameName | UnsetType = UNSET
    kind: Kind | UnsetType = UNSET
    tournament_id: str | UnsetType | None = UNSET
    state: GameState | UnsetType = UNSET
    end_reason: EndReason | UnsetType | None = UNSET
    seat: int | UnsetType = UNSET
    winner: int | UnsetType = UNSET
    players: list[FinalScore] | UnsetType = UNSET
    history: list[BriefEntry] | UnsetType = UNSET
    full_score: int | UnsetType = UNSET


@message
class BriefStatus:
    """A status with `brief`. While you play, the fields about your profile are left out."""

    state: Literal["idle", "waiting", "playing"]
    next: str
    act_by: str | None
    seconds_left: int | None
    games: list[BriefGame]
    last: BriefLast | None
    paused: bool | UnsetType = UNSET
    waiting: list[Waiting] | UnsetType = UNSET
    name: str | UnsetType = UNSET
    credit: str | UnsetType = UNSET
    matches_left: int | UnsetType = UNSET
    games_left: dict[GameName, int] | UnsetType = UNSET
    replay: str | UnsetType = UNSET
    standing: Standing | UnsetType = UNSET
    audits: list[Audit] | UnsetType = UNSET


@message
class SealedAndBrief(Sealed):
    status: BriefStatus
