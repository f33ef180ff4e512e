"""What the engine asks of each game, and what the two matches have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar

from attrs import define

from ..errors import Refusal
from ..settings import MatchSettings
from ..views import Entry, Open, OwnEntry, OwnOpen, OwnOpenRound, Proposal, Round
from .draws import Draws
from .setup import Seat, Setup

_SYNONYMS = {"defect": "betray", "cover up": "cover_up", "cover-up": "cover_up"}


def read_choice(text: str, choices: Sequence[str]) -> str:
    """The legal choice that `text` plainly means."""
    word = text.strip().lower()
    word = _SYNONYMS.get(word, word)
    if word not in choices:
        message = f"That is not a legal move. Send exactly one of: {', '.join(choices)}."
        raise Refusal("invalid_move", message, choices=choices)
    return word


@define
class Turn:
    """All that happened in a closed turn, secrets included. It never leaves the rules as it is."""

    number: int
    chosen: list[str | None]
    moves: list[str | None]
    points: list[int]
    totals: list[int]
    proposals: list[Proposal | None]


class Rules(ABC):
    """The rules of one game, bound to its draws. A `seat` of `None` means the public."""

    SEATS: ClassVar[int]
    # Whether the game is over as soon as one player forfeits.
    HEAD_TO_HEAD: ClassVar[bool]
    length: int
    has_no_shows: bool = False

    def __init__(self, setup: Setup, draws: Draws) -> None:
        self.setup = setup
        self.draws = draws

    @staticmethod
    @abstractmethod
    def house_seat(index: int) -> Seat:
        """The house player that fills the first empty seat, the second, and so on."""

    @abstractmethod
    def house_choice(self, seat: int, history: list[Turn]) -> str: ...

    @abstractmethod
    def choices(self, turn: int) -> tuple[str, ...]: ...

    @abstractmethod
    def seconds_for(self, turn: int) -> float: ...

    def moves(self, turn: int, chosen: list[str | None]) -> list[str | None]:
        """What happens, given what was chosen."""
        return chosen

    @abstractmethod
    def points(self, turn: int, moves: list[str | None]) -> list[int]: ...

    @abstractmethod
    def scores(self, history: list[Turn], ended: bool) -> list[int]:
        """The scores that everyone may see."""

    @abstractmethod
    def full_score(self, history: list[Turn], seat: int, ended: bool) -> int: ...

    @abstractmethod
    def entry(self, turn: Turn, ended: bool) -> Entry | Round: ...

    @abstractmethod
    def own_entry(self, turn: Turn, seat: int, ended: bool) -> OwnEntry | Round: ...

    def recorded_entry(self, turn: Turn) -> Entry | Round:
        return self.entry(turn, ended=True)

    @abstractmethod
    def open(self, turn: int, deadline: str, answered: list[bool], left: Iterable[int]) -> Open: ...

    @abstractmethod
    def own_open(
        self,
        turn: int,
        deadline: str,
        answered: list[bool],
        left: Iterable[int],
        your_move: str | None,
    ) -> OwnOpen | OwnOpenRound: ...


class MatchRules(Rules):
    """Two players, the same choices every turn, and every move shown at the reveal."""

    SEATS = 2
    HEAD_TO_HEAD = True
    CHOICES: ClassVar[tuple[str, ...]]

    def __init__(self, setup: Setup, draws: Draws) -> None:
        super().__init__(setup, draws)
        assert isinstance(setup.settings, MatchSettings)
        self.settings = setup.settings
        self.has_no_shows = setup.kind != "showdown"

    def choices(self, turn: int) -> tuple[str, ...]:
        return self.CHOICES

    def seconds_for(self, turn: int) -> float:
        if turn == 1 and self.has_no_shows:
            return self.settings.first_move_seconds
        return self.settings.turn_seconds

    def scores(self, history: list[Turn], ended: bool) -> list[int]:
        return history[-1].totals if history else [0, 0]

    def full_score(self, history: list[Turn], seat: int, ended: bool) -> int:
        return history[-1].totals[seat] if history else 0

    def entry(self, turn: Turn, ended: bool) -> Entry:
        return Entry(turn.number, turn.moves, turn.points)

    def own_entry(self, turn: Turn, seat: int, ended: bool) -> OwnEntry:
        return OwnEntry(turn.number, turn.moves, turn.points, turn.moves[seat] != turn.chosen[seat])

    def open(self, turn: int, deadline: str, answered: list[bool], left: Iterable[int]) -> Open:
        return Open(turn, deadline, self.CHOICES, answered)

    def own_open(
        self,
        turn: int,
        deadline: str,
        answered: list[bool],
        left: Iterable[int],
        your_move: str | None,
    ) -> OwnOpen:
        return OwnOpen(turn, deadline, self.CHOICES, answered, your_move)
