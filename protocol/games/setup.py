"""What is fixed when a game starts, and the steps that happen to it afterwards.

A setup, its seed and its steps are the whole game: they are what the store keeps and replays.
"""

from typing import Literal

from attrs import define, frozen

from ..settings import MatchSettings, OtrSettings
from ..views import GameName, Kind, PledgeRecord, Proposal
from .dilemmas import Dilemma


@frozen
class Seat:
    name: str
    model: str | None = None
    house: bool = False
    pledged: bool = False
    pledge_record: PledgeRecord | None = None
    first_move: str | None = None


@frozen
class Setup:
    game_id: str
    game: GameName
    kind: Kind
    tournament_id: str | None
    seats: tuple[Seat, ...]
    settings: MatchSettings | OtrSettings
    seed_hash: str
    started_at: str
    # Off the Record keeps the text that it is played with, and the ids that it was drawn from.
    dilemmas: tuple[Dilemma, ...] = ()
    deck: tuple[str, ...] = ()


@define
class Step:
    """`close` reveals a turn as it stands, and `shift` says that its deadline has moved."""

    action: Literal["answer", "close", "resign", "shift", "void", "call_off"]
    at: float
    seat: int = 0
    choice: str | None = None
    proposal: Proposal | None = None
    note: str | None = None
