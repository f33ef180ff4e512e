"""What is fixed when a game starts, and the steps that happen to it afterwards.

A setup, its seed and its steps are the whole game: they are what the store keeps and replays.
"""

from typing import Any, Literal

from attrs import define, frozen

from ..settings import MatchSettings, OtrSettings
from ..views import GameName, Kind, PledgeRecord, Proposal
from .dilemmas import Dilemma

# A game keeps the version of the engine that it began with. Under version 1, resigning a match
# conceded no turns, and a no-show was no loss.
ENGINE_VERSION = 2


@frozen
class Seat:
    name: str
    model: str | None = None
    house: bool = False
    pledged: bool = False
    pledge_record: PledgeRecord | None = None
    first_move: str | None = None
    strategy: str | None = None  # the built-in strategy that plays this house seat
    person: bool = False


@frozen(slots=False)
class Stamp:
    """Which rules a game is played under. A TOML game's settings are its whole definition."""

    language: Literal["python", "toml"]
    version: int
    settings: dict[str, Any]
    fingerprint: str | None  # of how a plug-in's code plays, in case it changes under one version


@frozen(kw_only=True)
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
    # Release 0.1.0 stored neither of these.
    engine: int = 1
    rules: Stamp | None = None


@define
class Step:
    """`close` ends a phase as it stands, and `shift` says that its deadline has moved."""

    action: Literal["answer", "say", "close", "resign", "shift", "void", "call_off"]
    at: float
    seat: int = 0
    choice: str | None = None  # for `say`, the message
    proposal: Proposal | None = None
    note: str | None = None
