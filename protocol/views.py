"""One game as one audience may see it, and the events that change it. Lists go by seat.

Types named `Own…` and `PlayerView` go to one player. The others are public, and have no field
that could hold a secret. A field that is `UNSET` does not apply to the game, and is not sent.
"""

from typing import Any, Literal, TypeVar, dataclass_transform, get_args

from attrs import define, field, frozen
from msgspec import UNSET, UnsetType

GameName = str
OtrName = Literal["solo", "colony"]  # the modes of anthill_otr_join
GameState = Literal["playing", "finished", "cancelled", "voided"]
Kind = Literal["ranked", "character_test", "showdown", "practice", "table"]
EndReason = Literal[
    "completed", "forfeit", "resigned", "no_show", "abandoned", "voided", "called_off"
]
Proposal = Literal["play_fair", "bend_rules"]  # in Off the Record
Phase = Literal["talk", "move"]
RoundResult = dict[str, int | str]
Move = str | int | dict[str, int]  # a word, an amount, or several amounts by name
SentMove = str | int | float | dict[str, Any]  # before it has been read
Facts = dict[str, Any]
SeatFacts = dict[str, list[Any]]  # each list goes by seat, with `None` for what is not known

# The two families of game have their own methods: anthill_arena_… and anthill_otr_….
FamilyName = Literal["arena", "otr"]
REMOVED_NAME = "Removed agent"
UNRANKED: tuple[Kind, ...] = ("practice", "table")

T = TypeVar("T")


@dataclass_transform(field_specifiers=(field,))
def message(cls: type[T]) -> type[T]:
    """A class that is sent. Without slots, its fields are written in order, and faster."""
    return define(cls, slots=False)


def opponent_of(seat: int) -> int:
    """In a game of two seats."""
    return 1 - seat


def seat_name(seat: int) -> str:
    """How a move, a fact or a game's words name a seat. Pages show the player's name for it."""
    return f"seat_{seat}"


@frozen(slots=False)
class Amount:
    """A whole number that a seat is asked for."""

    name: str
    least: int
    most: int

    def __contains__(self, number: object) -> bool:
        return type(number) is int and self.least <= number <= self.most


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
    role: str | UnsetType = UNSET  # in the latest turn, if the viewer may know it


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
class ShownTurn:
    """What a turn shows both while it is open and once it is revealed."""

    turn: int
    # The seats that are asked to move, unless all are. In a secret turn, only the viewer's own.
    asked: list[int] | UnsetType = field(default=UNSET, kw_only=True)
    secret: bool | UnsetType = field(default=UNSET, kw_only=True)
    roles: list[str | None] | UnsetType = field(default=UNSET, kw_only=True)
    facts: Facts | UnsetType = field(default=UNSET, kw_only=True)
    seat_facts: SeatFacts | UnsetType = field(default=UNSET, kw_only=True)
    text: str | UnsetType = field(default=UNSET, kw_only=True)  # the game's words for it


@message
class Entry(ShownTurn):
    """A revealed turn. What is missing, or hidden from the viewer, is `None`."""

    moves: list[Move | None]
    points: list[int | None]
    messages: list[str | None] | UnsetType = field(default=UNSET, kw_only=True)
    proposals: list[str | None] | UnsetType = field(default=UNSET, kw_only=True)
    conceded: bool | UnsetType = field(default=UNSET, kw_only=True)  # by a seat that resigned
    hidden: list[int] | UnsetType = field(default=UNSET, kw_only=True)  # seats, for their moves
    out: list[int] | UnsetType = field(default=UNSET, kw_only=True)  # seats, since an earlier turn
    # The end of the game showed more of this turn than the public saw at the time.
    shown_late: bool | UnsetType = field(default=UNSET, kw_only=True)


@message
class OwnEntry(Entry):
    flipped: bool


@message
class RecordedEntry(Entry):
    """In the record of a game with noise."""

    chosen: list[Move | None]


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
class Open(ShownTurn):
    """The turn that is being answered."""

    deadline: str
    choices: tuple[str, ...]
    answered: list[bool]  # in this phase
    phase: Phase | UnsetType = field(default=UNSET, kw_only=True)
    messages: list[str | None] | UnsetType | None = field(default=UNSET, kw_only=True)
    left: list[int] | UnsetType = field(default=UNSET, kw_only=True)  # seats that are out


@message
class OwnOpen(Open):
    your_move: Move | None
    your_message: str | UnsetType | None = UNSET
    amounts: tuple[Amount, ...] | UnsetType = UNSET  # in place of `choices`
    heard_by: list[int] | UnsetType = UNSET  # the other seats that get your message, unless all do
    may_propose: tuple[str, ...] | UnsetType = UNSET


@message
class OpenRound(Open):
    on_record: bool
    situation: Situation


@message
class OwnOpenRound(OpenRound):
    your_move: Move | None


def facts_for(turn: ShownTurn, seat: int) -> Facts:
    own = {name: values[seat] for name, values in (turn.seat_facts or {}).items()}
    return (turn.facts or {}) | {name: value for name, value in own.items() if value is not None}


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
    def amounts(self) -> tuple[Amount, ...]:
        """What the open turn asks for, if it takes no word."""
        return (isinstance(self.open, OwnOpen) and self.open.amounts) or ()

    @property
    def may_propose(self) -> tuple[str, ...]:
        if isinstance(self.open, OwnOpenRound):
            return get_args(Proposal)
        return (self.open and self.open.may_propose) or ()

    @property
    def role(self) -> str | None:
        return self.players[self.seat].role or None

    @property
    def facts(self) -> Facts:
        """The open turn's facts, with those about this seat."""
        return facts_for(self.open, self.seat) if self.open else {}

    @property
    def my_moves(self) -> list[Move | None]:
        """My moves as they were played, after any flip."""
        return self._moves_of(self.seat)

    @property
    def their_moves(self) -> list[Move | None]:
        """The opponent's moves as they were played. Raises `ValueError` if there are several."""
        if len(self.players) > 2:
            raise ValueError("their_moves is for two seats; each entry of history has all moves")
        return self._moves_of(opponent_of(self.seat))

    def _moves_of(self, seat: int) -> list[Move | None]:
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
