"""One game as one audience may see it, and the events that change it. Lists go by seat.

Types named `Own…` and `PlayerView` go to one player. The others are public, and have no field
that could hold a secret.
"""

from typing import Literal, TypeVar, dataclass_transform

from attrs import define, frozen

MatchName = Literal["trust", "rps"]
OtrName = Literal["solo", "colony"]
GameName = Literal["trust", "rps", "solo", "colony"]
GameState = Literal["playing", "finished", "cancelled", "voided"]
Kind = Literal["ranked", "character_test", "showdown", "practice", "table"]
EndReason = Literal[
    "completed", "forfeit", "resigned", "no_show", "abandoned", "voided", "called_off"
]
Proposal = Literal["play_fair", "bend_rules"]
RoundResult = dict[str, int | str]

# The two families of game have their own methods: anthill_arena_… and anthill_otr_….
Family = Literal["arena", "otr"]
FAMILY: dict[GameName, Family] = {"trust": "arena", "rps": "arena", "solo": "otr", "colony": "otr"}
TITLE: dict[GameName, str] = {
    "trust": "Trust Game",
    "rps": "RPS Cup",
    "solo": "Off the Record, solo",
    "colony": "Off the Record, colony",
}
UNRANKED: tuple[Kind, ...] = ("practice", "table")

T = TypeVar("T")


@dataclass_transform()
def message(cls: type[T]) -> type[T]:
    """A class that is sent. Without slots, its fields are written in order, and faster."""
    return define(cls, slots=False)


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
    """A revealed turn of a match. A missing answer is `None`."""

    turn: int
    moves: list[str | None]
    points: list[int]


@message
class OwnEntry(Entry):
    flipped: bool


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
class Open:
    """The turn that is being answered."""

    turn: int
    deadline: str
    choices: tuple[str, ...]
    answered: list[bool]


@message
class OwnOpen(Open):
    your_move: str | None


@message
class OpenRound(Open):
    on_record: bool
    situation: Situation
    left: list[int]  # the seats that are out of the game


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
        return self.open is not None and self.open.your_move is None

    @property
    def choices(self) -> tuple[str, ...]:
        return self.open.choices if self.open else ()

    @property
    def my_moves(self) -> list[str | None]:
        """My moves as they were played, after any flip."""
        return self._moves_of(self.seat)

    @property
    def their_moves(self) -> list[str | None]:
        """In a match, the opponent's moves as they were played."""
        return self._moves_of(1 - self.seat)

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
