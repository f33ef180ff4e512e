"""The contract of a game: all that the engine, the server and the pages ask of it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self

import attrs
import msgspec

from ..errors import Refusal
from ..settings import MatchSettings, OtrSettings
from ..shapes import ShapeError, shape
from ..views import (
    Entry,
    Family,
    Open,
    OwnEntry,
    OwnOpen,
    OwnOpenRound,
    RecordedEntry,
    Round,
)
from .careers import Career
from .dilemmas import Dilemma
from .draws import Draws
from .play import Play, Turn
from .ranking import Ranking
from .setup import Seat
from .strategy import BuiltIn, always, at_random

MOST_SEATS, MOST_TURNS, MOST_POINTS, LONGEST_TEXT = 8, 1000, 10**6, 2000
_SEPARATORS = str.maketrans("- ", "__")


class BrokenRules(Exception):
    """A game does not keep to the contract. The message says how."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise BrokenRules(fault)


def read_choice(text: str, choices: Sequence[str], synonyms: Mapping[str, str] = {}) -> str:
    """The legal move that `text` plainly means. Raises `Refusal` if there is none."""
    if text in choices:
        return choices[choices.index(text)]  # so that a game keeps no copy of it for each turn
    word = plain_spelling(text)
    for choice in choices:
        if word == plain_spelling(choice) or synonyms.get(word) == choice:
            return choice
    message = f"That is not a legal move. Send exactly one of: {', '.join(choices)}."
    raise Refusal("invalid_move", message, choices=choices)


def plain_spelling(choice: str) -> str:
    return choice.strip().casefold().translate(_SEPARATORS)


def _fields_of(rules: Any) -> dict[str, Any]:
    fields = attrs.asdict(rules) if attrs.has(type(rules)) else {}
    return msgspec.json.decode(msgspec.json.encode(fields))


class Rules(ABC):
    """One game. Subclass it, and make the subclass an attrs class if the game has settings.

    One instance serves any number of games at once, so it must keep no state. Each method must
    give the same result for the same `Play`, and take all its luck from `play.draws`: a game is
    replayed after a restart, and by whoever verifies its record. A method that raises has its
    game voided.
    """

    name: str  # small letters, digits and dashes
    title: str
    summary: str  # one sentence, for people
    choices: tuple[str, ...]  # every move that there is
    seats: int = 2  # with two, a forfeit ends the game, and it can be played in tournaments
    talk: bool = False  # whether a round of messages comes before each move
    version: int = 1  # raise it with any change that alters play
    earlier: "tuple[Rules, ...]" = ()  # versions that stored games may still need
    turn_name: str = "turn"  # what pages call one
    synonyms: Mapping[str, str] = {}  # other words for moves, in small letters
    shown_draws: tuple[str, ...] = ()  # the purposes of draws that views may show at any time
    private_draws: tuple[str, ...] = ()  # and of those that only their own seat's view may
    ranking: Ranking = Ranking()

    @property
    @abstractmethod
    def longest(self) -> int:
        """The most turns that a game can have."""

    @abstractmethod
    def briefing(self, settings: MatchSettings | OtrSettings) -> Sequence[str]:
        """All that a player must know of moves and points, a rule a line, for people and models.

        The lines on talk, deadlines and ranking are added to it.
        """

    @abstractmethod
    def points(self, play: Play, moves: list[str | None]) -> list[int]:
        """Each seat's points for the open turn. A move is `None` if its seat did not answer."""

    def length(self, play: Play) -> int:
        """This game's number of turns, from 1 to `longest`. No view shows it."""
        return self.longest

    def deal(self, play: Play) -> Any:
        """Whatever is worked out once, at the start. It is then `play.dealt`."""
        return None

    def legal_moves(self, play: Play, seat: int) -> tuple[str, ...]:
        """One or more of `choices`, for the open turn. Only that seat is shown them."""
        return self.choices

    def moves(self, play: Play, chosen: list[str | None]) -> list[str | None]:
        """What happens, given what was chosen. Only the mover is told of a difference."""
        return chosen

    def describe_turn(self, play: Play, seat: int | None) -> str | None:
        """Words on the open turn for one seat, or for the public if `seat` is `None`."""
        return None

    def describe_result(self, play: Play, moves: list[str | None]) -> str | None:
        """Words on what these moves did in the open turn. They are public."""
        return None

    # House players and strategies.

    def house_seat(self, index: int) -> Seat:
        """The house player that fills the first empty seat, the second, and so on."""
        return Seat(f"House Ant {index + 1}" if index else "House Ant", house=True)

    def house_players(self) -> Mapping[str, str]:
        """How each one plays, in a sentence, by its name."""
        plays_at_random = type(self).house_choice is Rules.house_choice
        return {self.house_seat(0).name: "Plays at random."} if plays_at_random else {}

    def house_choice(self, play: Play, seat: int) -> str:
        """A legal move. By default it is drawn at random."""
        legal = self.legal_moves(play, seat)
        return legal[play.draws.below(len(legal), "throw", play.turn, seat)]

    def house_message(self, play: Play, seat: int) -> str:
        """What a house player says in a talk phase. By default it passes."""
        return ""

    def own_strategies(self) -> Mapping[str, BuiltIn]:
        """By name, the default first. Each one's docstring describes it to players."""
        return {}

    # What follows from the above.

    @property
    def strategies(self) -> dict[str, BuiltIn]:
        fixed = self.choices if self.has_fixed_moves else ()
        steady = {f"always-{choice}": always(choice) for choice in fixed}
        return {**self.own_strategies(), "random": at_random, **steady}

    @property
    def has_fixed_moves(self) -> bool:
        return type(self).legal_moves is Rules.legal_moves

    @property
    def has_tournaments(self) -> bool:
        return self.seats == 2

    @property
    def settings(self) -> dict[str, Any]:
        """The fields of the attrs class, as JSON values. They are stored with each game."""
        return _fields_of(self)

    def with_settings(self, changes: Mapping[str, Any]) -> Self:
        """A copy with other settings. Raises `ShapeError`, which names the one that is wrong."""
        if not changes:
            return self
        if not attrs.has(type(self)):
            raise ShapeError(f"{self.name} has no settings")
        return shape(_fields_of(self) | dict(changes), type(self))

    # The rest is for the official games. An added game leaves it as it is.

    family: Family = "arena"
    pledges: bool = False

    def material(self, draws: Draws) -> tuple[tuple[Dilemma, ...], tuple[str, ...]]:
        """A new game's `Setup.dilemmas` and `Setup.deck`."""
        return (), ()

    def dilemmas_in(self, record: dict[str, Any]) -> tuple[Dilemma, ...]:
        """`Setup.dilemmas`, as far as a record shows them."""
        return ()

    def games_per_day(self, settings: OtrSettings) -> int:
        """The ranked games that a profile may start in a day, outside tournaments."""
        return 0

    def career(self, play: Play, seat: int) -> Career:
        """What a finished ranked game adds to public statistics, beyond games and wins."""
        return Career()

    def scores(self, play: Play, ended: bool) -> list[int]:
        """The scores that everyone may see."""
        return play.totals

    def full_score(self, play: Play, seat: int, ended: bool) -> int:
        return play.totals[seat]

    def entry(self, play: Play, turn: Turn, ended: bool) -> Entry | Round:
        return Entry(turn.number, turn.moves, turn.points)

    def own_entry(self, play: Play, turn: Turn, seat: int, ended: bool) -> OwnEntry | Round:
        return OwnEntry(turn.number, turn.moves, turn.points, turn.moves[seat] != turn.chosen[seat])

    def recorded_entry(self, play: Play, turn: Turn) -> Entry | Round:
        if type(self).moves is Rules.moves:
            return self.entry(play, turn, ended=True)
        return RecordedEntry(turn.number, turn.moves, turn.points, turn.chosen)

    def open(self, play: Play, turn: int, deadline: str, answered: list[bool]) -> Open:
        return Open(turn, deadline, self.choices, answered)

    def own_open(
        self,
        play: Play,
        turn: int,
        deadline: str,
        answered: list[bool],
        choices: tuple[str, ...],
        your_move: str | None,
    ) -> OwnOpen | OwnOpenRound:
        return OwnOpen(turn, deadline, choices, answered, your_move)
