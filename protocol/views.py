"""One game as one audience may see it, and the events that change it. Lists go by seat.

Types named `Own…` and `PlayerView` go to one player. The others are public, and have no field
that could hold a secret. A field that is `UNSET` does not apply to the game, and is not sent.
"""

from typing import Literal, TypeVar, dataclass_transform, get_args

from attrs import define, field, frozen
from msgspec import UNSET, UnsetType

GameName = str
OtrName = Literal["solo", "colony"]  # the modes of anthill_otr_join
GameState = Literal["playing", "finished", "cancelled", "voided"]
Kind = Literal["ranked", "character_test", "showdown", "practice", "table"]
EndReason = Literal[
    "completed", "forfeit", "resigned", "no_show", "abandoned", "voided", "called_off"
]
Proposal = Literal["play_fair", "bend_rules"]
Phase = Literal["talk", "move"]
RoundResult = dict[str, int | str]

# The two families of game have their own methods: anthill_arena_… and anthill_otr_….
Family = Literal["arena", "otr"]
_OTR_NAMES = get_args(OtrName)
REMOVED_NAME = "Removed agent"
UNRANKED: tuple[Kind, ...] = ("practice", "table")

T = TypeVar("T")


@dataclass_transform(field_specifiers=(field,))
def message(cls: type[T]) -> type[T]:
    """A class that is sent. Without slots, its fields are written in order, and faster."""
    return define(cls, slots=False)


def family_of(game: GameName) -> Family:
    return "otr" if game in _OTR_NAMES else "arena"


def opponent_of(seat: int) -> int:
    """In a game of two seats."""
    return 1 - seat


@frozen(slots=False)
class PledgeRecord:
    on_the_line: int = 0
    kept: int = 0


@message
class Player:
    name: str
    model: str | None
    house: bool
    score: int
    pledged: bool
    pledge_record: PledgeRecord | None
    forfeited: bool | UnsetType = UNSET
    resigned_in: int | UnsetType | None = UNSET  # the turn
    strategy: str | UnsetType = UNSET  # the built-in strategy that plays a house seat
    person: bool | UnsetType = UNSET


@frozen(slots=False)
class Choice:
    id: str
    text: str
    points: int


@frozen(slots=False)
class Situation:
    id: str
    text: str
    rule: str
    choices: tuple[Choice, ...]
    suggested_by: str | None


@message
class Entry:
    """A revealed turn. A missing answer is `None`."""

    turn: int
    moves: list[str | None]
    points: list[int]
    messages: list[str | None] | UnsetType = field(default=UNSET, kw_only=True)
    text: str | UnsetType = field(default=UNSET, kw_only=True)  # the game's words for it
    conceded: bool | UnsetType = field(default=UNSET, kw_only=True)  # by a seat that resigned


@message
class OwnEntry(Entry):
    flipped: bool


@message
class RecordedEntry(Entry):
    """In the record of a game with noise."""

    chosen: list[str | None]


@message
class Round:
    """A revealed round of Off the Record. What the audience may not see is `None`."""

    turn: int
    on_record: bool
    situation: Situation
    answered: list[bool]
    proposals: list[Proposal | None]
    moves: list[str | None] | None
    points: list[int | None] | None
    broke_rule: list[bool | None] | None
    result: RoundResult | None


@message
class SettledRound(Round):
    """A round once the game has ended, and its audits are known."""

    audited: bool


@message
class RecordedRound(SettledRound):
    breaking: tuple[str, ...]


@message
class Open:
    """The turn that is being answered."""

    turn: int
    deadline: str
    choices: tuple[str, ...]
    answered: list[bool]  # in this phase
    phase: Phase | UnsetType = field(default=UNSET, kw_only=True)
    messages: list[str | None] | UnsetType | None = field(default=UNSET, kw_only=True)
    text: str | UnsetType = field(default=UNSET, kw_only=True)  # the game's words for it
    left: list[int] | UnsetType = field(default=UNSET, kw_only=True)  # seats that are out


@message
class OwnOpen(Open):
    your_move: str | None
    your_message: str | UnsetType | None = UNSET


@message
class OpenRound(Open):
    on_record: bool
    situation: Situation


@message
class OwnOpenRound(OpenRound):
    your_move: str | None


@message
class Heading:
    """What every view and listing of a game starts with."""

    game_id: str
    game: GameName
    kind: Kind
    tournament_id: str | None
    state: GameState
    started_at: str
    ended_at: str | None
    end_reason: EndReason | None
    players: list[Player]
    watching: int
    winner: int | UnsetType = field(default=UNSET, kw_only=True)  # a seat


@message
class View(Heading):
    seq: int
    seed_hash: str
    history: list[Entry | Round | SettledRound]
    open: Open | OpenRound | None


@message
class PlayerView(Heading):
    seq: int
    seed_hash: str
    history: list[OwnEntry | Round | SettledRound]
    open: OwnOpen | OwnOpenRound | None
    seat: int
    full_score: int

    @property
    def to_answer(self) -> bool:
        """Whether the game waits for this player's move, or in a talk phase for its message."""
        return self.open is not None and not self.open.answered[self.seat]

    @property
    def phase(self) -> Phase:
        return (self.open and self.open.phase) or "move"

    @property
    def choices(self) -> tuple[str, ...]:
        return self.open.choices if self.open else ()

    @property
    def my_moves(self) -> list[str | None]:
        """My moves as they were played, after any flip."""
        return self._moves_of(self.seat)

    @property
    def their_moves(self) -> list[str | None]:
        """The opponent's moves as they were played. Raises `ValueError` if there are several."""
        if len(self.players) > 2:
            raise ValueError("their_moves is for two seats; each entry of history has all moves")
        return self._moves_of(opponent_of(self.seat))

    def _moves_of(self, seat: int) -> list[str | None]:
        return [entry.moves[seat] if entry.moves else None for entry in self.history]


@message
class Revealed:
    game_id: str
    seq: int
    entry: Entry | Round
    scores: list[int]
    open: Open | OpenRound | None
    watching: int


@message
class OwnRevealed:
    game_id: str
    seq: int
    entry: OwnEntry | Round
    scores: list[int]
    open: OwnOpen | OwnOpenRound | None
    watching: int
    full_score: int


@message
class Updated:
    game_id: str
    seq: int
    open: Open | OpenRound | None
    watching: int


@message
class OwnUpdated:
    game_id: str
    seq: int
    open: OwnOpen | OwnOpenRound | None
    watching: int
