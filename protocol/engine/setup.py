"""What is fixed when a game starts, and the steps that happen to it afterwards.

A setup, its seed and its steps are the whole game: they are what the store keeps and replays.
"""

from typing import Any, Literal

from attrs import define, frozen

from ..settings import GameSettings
from ..views import GameName, Kind, Move, PledgeRecord

# A game keeps the version of the engine that it began with. Under version 1, resigning a match
# conceded no turns, and a no-show was no loss.
ENGINE_VERSION = 2
# A game also keeps the way in which it counts in a tournament, which no record depends on. Under
# version 1, a no-show in a game that is ranked by wins counted toward qualifying.
TALLY_VERSION = 2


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
    arrival: int | None = None  # its place in the order of joining, if a draw gave out the seats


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
    settings: GameSettings
    seed_hash: str
    started_at: str
    material: Any = None
    # These defaults apply to games that were stored before the three fields existed.
    engine: int = 1
    tally_version: int = 1
    rules: Stamp | None = None

    def arrival_of(self, seat: int) -> int:
        """The seat's place in the order of joining. House players come last."""
        arrival = self.seats[seat].arrival
        return seat if arrival is None else arrival


@define
class Step:
    """`close` ends a phase as it stands, and `shift` says that its deadline has moved.

    `remove` is the operator's. It is as `resign`, except that it never makes a no-show.
    """

    action: Literal["answer", "say", "close", "resign", "remove", "shift", "void", "call_off"]
    at: float
    seat: int = 0
    choice: Move | None = None  # the move, or its `move_text`. For `say`, the message
    proposal: str | None = None
    note: str | None = None
