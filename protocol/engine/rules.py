"""The contract of a game: all that the engine, the server and the pages ask of it.

A game must give `longest`, `briefing` and `points`. Everything else has a default, which makes a
game in which every seat picks one of `choices` in every turn, and all is then public.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from inspect import getdoc, isfunction
from typing import Any, Self

import attrs
import msgspec

from ..settings import GameSettings
from ..shapes import ShapeError, shape
from ..views import Move
from .draws import Draws
from .moves import Legal, pick_move
from .play import Play, Turn
from .ranking import Ranking
from .setup import Seat
from .strategy import BuiltIn, always, at_random
from .visibility import EVERYONE, NOBODY, Audience, Fact

MOST_SEATS, MOST_TURNS, MOST_POINTS, LONGEST_TEXT = 16, 1000, 10**6, 2000
# A turn's moves by seat. A game knows which kind of `Move` it asked for, so they are not typed.
Moves = list[Any]
# By measure: an amount, and the most that it could have been.
Measured = Mapping[str, tuple[float, float]]
# Those two parts of one measure, each by turn. A turn where it does not apply has `NOT_APPLIED`.
ByTurn = tuple[list[int | float | bool], list[int | float | bool]]
NOT_APPLIED = 0, 0


class BrokenRules(Exception):
    """A game does not keep to the contract. The message says how."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise BrokenRules(fault)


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
    choices: tuple[str, ...] = ()  # every word that is a move
    seats: int = 2  # with two, a forfeit ends the game, and it can be played in tournaments
    talk: bool = False  # whether a round of messages comes before each move
    proposal_choices: tuple[str, ...] = ()  # public words that a seat may send with its move
    pledge_terms: str | None = None  # what a seat promises, if it may pledge when it joins
    version: int = 1  # raise it with any change that alters play
    earlier: "tuple[Rules, ...]" = ()  # versions that stored games may still need
    turn_name: str = "turn"  # what pages call one
    points_note: str | None = None  # how points come about, which pages say with each result
    synonyms: Mapping[str, str] = {}  # other words for moves, in small letters
    shown_draws: tuple[str, ...] = ()  # the purposes of draws that views may show at any time
    # The purposes of draws that only their own seat's view may show.
    private_draws: tuple[str, ...] = ()
    measures: Mapping[str, str] = {}  # what each one means, by its name
    ranking: Ranking = Ranking()
    house_strategy: str | None = None  # the one of `own_strategies` that house players follow

    @property
    @abstractmethod
    def longest(self) -> int:
        """The most turns that a game can have."""

    @abstractmethod
    def briefing(self, settings: GameSettings) -> Sequence[str]:
        """All that a player must know of moves and points, a rule a line, for people and models.

        The lines on talk, deadlines and ranking are added to it.
        """

    # When the game starts.

    def material(self, draws: Draws) -> Any:
        """JSON to store with a new game, such as texts that may be edited later."""
        return None

    def deal(self, play: Play) -> Any:
        """Whatever is worked out once, at the start. It is then `play.dealt`."""
        return None

    def first_state(self, play: Play) -> Any:
        """`play.state` in the first turn."""
        return None

    def length(self, play: Play) -> int:
        """This game's number of turns, from 1 to `longest`, unless it ends early. It is secret."""
        return self.longest

    # When a turn opens.

    def seat_role(self, play: Play, seat: int) -> str | None:
        return None

    def legal_moves(self, play: Play, seat: int) -> Legal:
        """Some of `choices`, an `Amount`, a tuple of amounts, or `()` to sit the turn out.

        Only that seat is shown them.
        """
        return self.choices

    def turn_facts(self, play: Play) -> Iterable[Fact]:
        """What is disclosed while the turn is open, and to whom."""
        return ()

    def describe_turn(self, play: Play, seat: int | None) -> str | None:
        """Words on the open turn for one seat, or for the public if `seat` is `None`."""
        return None

    # When a turn closes. A move is `None` if its seat did not answer, or was not asked.

    def moves(self, play: Play, chosen: Moves) -> Moves:
        """What happens, given what was chosen. Only the mover is told of a difference."""
        return chosen

    @abstractmethod
    def points(self, play: Play, moves: Moves) -> list[int]:
        """Each seat's points for the open turn."""

    def cost_if_seen(self, play: Play, moves: Moves, seat: int) -> int:
        """What the seat pays once the public sees its move: now, or when the game ends."""
        return 0

    def result_facts(self, play: Play, moves: Moves) -> Iterable[Fact]:
        """What the turn's result discloses, and to whom."""
        return ()

    def describe_result(self, play: Play, moves: Moves) -> str | None:
        """Words on what these moves did in the open turn. They are public."""
        return None

    def next_state(self, play: Play, moves: Moves) -> Any:
        """`play.state` in the next turn. Make a new value, and leave the old one as it is."""
        return play.state

    # Between turns, in the new state. Both answers are public.

    def ends_early(self, play: Play) -> bool:
        return False

    def seats_out(self, play: Play) -> Collection[int]:
        """Those that are out for good. They miss nothing, and can still score."""
        return ()

    # Who sees what, in the open turn. A seat always sees its own role, message, move and points.

    def is_secret_turn(self, play: Play) -> bool:
        """Whether it is a secret who is asked to move."""
        return False

    def who_sees_role(self, play: Play, seat: int) -> Audience:
        return EVERYONE

    def who_hears(self, play: Play, seat: int) -> Audience:
        """A seat that nobody hears is not asked for a message."""
        return NOBODY if self.is_secret_turn(play) else EVERYONE

    def who_sees_move(self, play: Play, moves: Moves, seat: int) -> Audience:
        return NOBODY if self.is_secret_turn(play) else EVERYONE

    def who_sees_points(self, play: Play, moves: Moves, seat: int) -> Audience | None:
        """With `None`, they are seen by those who see every move, role and turn fact."""
        return None

    # For experiments and statistics.

    def measure(self, play: Play, turn: Turn, seat: int) -> Measured:
        """Those of `measures` that apply to this seat in a closed turn. The game has ended."""
        return {}

    # House players and strategies.

    def house_seat(self, index: int) -> Seat:
        """The house player that fills the first empty seat, the second, and so on."""
        name = f"House Ant {index + 1}" if index else "House Ant"
        return Seat(name, house=True, strategy=self.house_strategy)

    def house_players(self) -> Mapping[str, str]:
        """How each one plays, in a sentence, by its name."""
        name = self.house_seat(0).name
        if self.house_strategy:
            return {name: f"Plays by this rule: {getdoc(self.strategies[self.house_strategy])}"}
        return {} if "house_choice" in self.own_methods else {name: "Plays at random."}

    def house_choice(self, play: Play, seat: int) -> Move:
        """A legal move. By default it is drawn at random."""
        return pick_move(
            self.legal_moves(play, seat),
            lambda count, part: play.draws.below(count, f"throw{part}", play.turn, seat),
        )

    def house_message(self, play: Play, seat: int) -> str:
        """What a house player says in a talk phase. By default it passes."""
        return ""

    def own_strategies(self) -> Mapping[str, BuiltIn]:
        """By name, the default first. Each one's docstring describes it to players."""
        return {}

    # What follows from the above.

    @cached_property
    def own_methods(self) -> frozenset[str]:
        """The names of the methods above that this game overrides. The engine skips the others."""
        cls = type(self)
        defaults = [(name, each) for name, each in vars(Rules).items() if isfunction(each)]
        return frozenset(name for name, default in defaults if getattr(cls, name) is not default)

    @cached_property
    def choice_set(self) -> frozenset[str]:
        return frozenset(self.choices)

    @cached_property
    def strategies(self) -> Mapping[str, BuiltIn]:
        fixed = self.choices if self.has_fixed_moves else ()
        steady = {f"always-{choice}": always(choice) for choice in fixed}
        return {**self.own_strategies(), "random": at_random, **steady}

    @property
    def has_fixed_moves(self) -> bool:
        return "legal_moves" not in self.own_methods

    @property
    def has_seat_roles(self) -> bool:
        return "seat_role" in self.own_methods

    @property
    def has_tournaments(self) -> bool:
        return self.seats == 2

    @property
    def pledges(self) -> bool:
        return self.pledge_terms is not None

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
