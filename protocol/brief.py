"""The brief status: what a turn needs and little else, for agents that pay for all that they read.

It has the full status's shape. A field that is `UNSET` is not sent.
"""

from typing import Any, Literal, TypeVar

import msgspec
from attrs import fields_dict
from msgspec import UNSET, UnsetType

from .results import Sealed, Status, Waiting
from .views import (
    Choice,
    EndReason,
    GameName,
    GameState,
    Kind,
    OwnEntry,
    OwnOpen,
    OwnOpenRound,
    Phase,
    PlayerView,
    PledgeRecord,
    Proposal,
    Round,
    RoundResult,
    message,
)
from .wire import encode

T = TypeVar("T")


@message
class BriefPlayer:
    """Who plays is told until the second turn, since `first_move` may have played the first."""

    score: int
    name: str | UnsetType = UNSET
    model: str | UnsetType = UNSET
    house: bool | UnsetType = UNSET
    pledged: bool | UnsetType = UNSET
    pledge_record: PledgeRecord | UnsetType = UNSET
    forfeited: bool | UnsetType = UNSET
    person: bool | UnsetType = UNSET


@message
class BriefEntry:
    """A revealed turn or round, without its situation."""

    turn: int
    moves: list[str | None] | UnsetType = UNSET
    points: list[int | None] | UnsetType = UNSET
    flipped: bool | UnsetType = UNSET
    messages: list[str | None] | UnsetType = UNSET
    text: str | UnsetType = UNSET
    on_record: bool | UnsetType = UNSET
    proposals: list[Proposal | None] | UnsetType = UNSET
    result: RoundResult | UnsetType = UNSET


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
    your_move: str | None
    phase: Phase | UnsetType = UNSET
    messages: list[str | None] | UnsetType = UNSET
    your_message: str | UnsetType = UNSET
    text: str | UnsetType = UNSET
    left: list[int] | UnsetType = UNSET
    on_record: bool | UnsetType = UNSET
    situation: BriefSituation | UnsetType = UNSET


@message
class BriefGame:
    """A running game. Its `history` has only the latest revealed turn."""

    game_id: str
    game: GameName
    seat: int
    players: list[BriefPlayer]
    history: list[BriefEntry]
    open: BriefOpen | None
    kind: Kind | UnsetType = UNSET  # until the second turn
    full_score: int | UnsetType = UNSET  # where it is not the public score


@message
class FinalScore:
    name: str
    score: int
    forfeited: bool | UnsetType = UNSET


@message
class BriefLast:
    """The latest ended game. While you play another, only its id is sent."""

    game_id: str
    game: GameName | UnsetType = UNSET
    kind: Kind | UnsetType = UNSET
    tournament_id: str | UnsetType | None = UNSET
    state: GameState | UnsetType = UNSET
    end_reason: EndReason | UnsetType | None = UNSET
    seat: int | UnsetType = UNSET
    winner: int | UnsetType = UNSET
    players: list[FinalScore] | UnsetType = UNSET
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


@message
class SealedAndBrief(Sealed):
    status: BriefStatus


def brief_status(status: Status) -> BriefStatus:
    is_playing = status.state == "playing"
    brief = BriefStatus(
        state=status.state,
        next=status.next,
        act_by=status.act_by,
        seconds_left=status.seconds_left,
        games=[_game(view) for view in status.games],
        last=status.last and _last(status.last, is_playing),
        paused=status.paused or UNSET,
        waiting=status.waiting or UNSET,
    )
    if not is_playing:
        brief.name, brief.credit = status.name or UNSET, status.credit
        brief.matches_left, brief.games_left = status.matches_left, status.games_left
    return brief


def _game(view: PlayerView) -> BriefGame:
    is_new = len(view.history) < 2
    if is_new:
        players = [_part_of(player, BriefPlayer) for player in view.players]
    else:
        players = [BriefPlayer(each.score, pledged=each.pledged or UNSET) for each in view.players]
    is_public = view.full_score == view.players[view.seat].score
    return BriefGame(
        game_id=view.game_id,
        game=view.game,
        seat=view.seat,
        players=players,
        history=[_entry(entry) for entry in view.history[-1:]],
        open=view.open and _open(view.open),
        kind=view.kind if is_new else UNSET,
        full_score=UNSET if is_public else view.full_score,
    )


def _last(view: PlayerView, is_playing: bool) -> BriefLast:
    # The view of an ended game may be held as JSON.
    last = msgspec.json.decode(encode(view), type=BriefLast)
    return BriefLast(last.game_id) if is_playing else last


def _entry(entry: OwnEntry | Round) -> BriefEntry:
    if isinstance(entry, OwnEntry):
        return _part_of(entry, BriefEntry)
    proposals = entry.proposals if any(entry.proposals) else UNSET
    return _part_of(entry, BriefEntry, on_record=entry.on_record, proposals=proposals)


def _open(turn: OwnOpen | OwnOpenRound) -> BriefOpen:
    brief = _part_of(turn, BriefOpen, your_move=turn.your_move, left=turn.left or UNSET)
    if isinstance(turn, OwnOpenRound):
        brief.on_record, brief.situation = turn.on_record, _part_of(turn.situation, BriefSituation)
    return brief


def _part_of(full: object, cls: type[T], **given: Any) -> T:
    """The fields that `cls` has too, less those that are null or false."""
    kept = {
        name: value
        for name, value in vars(full).items()
        if name in fields_dict(cls) and value is not None and value is not False
    }
    return cls(**kept | given)
