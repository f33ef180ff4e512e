"""Games of two seats and a payoff table: the Trust Game, and every game from a TOML file."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Literal

from attrs import frozen
from msgspec import Meta

from ..engine.play import Play
from ..engine.ranking import JointRanking, Ranking, WinsRanking
from ..engine.rules import MOST_POINTS, MOST_TURNS, Rules
from ..engine.strategy import BuiltIn
from ..settings import Chance, MatchSettings, OtrSettings
from ..views import PlayerView
from ..words import listed, percent

_DEFAULT_CAP = 100
_RANKINGS = {"points": Ranking(), "joint": JointRanking(), "wins": WinsRanking()}

Turns = Annotated[int, Meta(ge=1, le=MOST_TURNS)]
Points = Annotated[int, Meta(ge=-MOST_POINTS, le=MOST_POINTS)]


@frozen(kw_only=True, slots=False)
class PayoffRules(Rules):
    """Each turn pays by the table. Raises `ValueError` if the settings do not fit together."""

    payoffs: dict[str, dict[str, Points]]  # my points, by my move and then the other's
    turns: Turns | tuple[Turns, ...] | None = None  # one number, or the least and the most
    continue_chance: Chance | None = None  # with it, one number in `turns` is a cap
    talk: bool = False

    def __attrs_post_init__(self) -> None:
        if isinstance(self.turns, tuple) and (
            len(self.turns) != 2 or self.turns[0] > self.turns[1]
        ):
            raise ValueError("turns: give one number, or the least and the most, as in [6, 10]")
        _ = self.turn_range  # it raises if nothing says how long the game is
        for where, row in (
            ("payoffs", self.payoffs),
            *((f"payoffs.{mine}", row) for mine, row in self.payoffs.items()),
        ):
            if unknown := [move for move in row if move not in self.choices]:
                known = listed(self.choices, "and")
                raise ValueError(f"{where}: {unknown[0]!r} is not a move; the moves are {known}")
            if missing := [move for move in self.choices if move not in row]:
                raise ValueError(f"{where}: there is nothing for {missing[0]!r}")

    @abstractmethod
    def noise(self, settings: MatchSettings | OtrSettings) -> float:
        """The chance that an agent's move is flipped."""

    @property
    def usual_turns(self) -> tuple[int, int]:
        """The least and the most, if no setting says."""
        raise ValueError("turns: give it, or continue_chance")

    @cached_property
    def turn_range(self) -> tuple[int, int]:
        if isinstance(self.turns, tuple):
            return self.turns[0], self.turns[1]
        if self.continue_chance is not None:
            return 1, self.turns or _DEFAULT_CAP
        return (self.turns, self.turns) if self.turns else self.usual_turns

    @property
    def longest(self) -> int:
        return self.turn_range[1]

    def length(self, play: Play) -> int:
        (least, most), draws = self.turn_range, play.draws
        if (chance := self.continue_chance) is None:
            return least + draws.below(most - least + 1, "length")
        stops = (turn for turn in range(least, most) if not draws.happens(chance, "length", turn))
        return next(stops, most)

    def moves(self, play: Play, chosen: list[str | None]) -> list[str | None]:
        if not (chance := self.noise(play.setup.settings)):
            return chosen
        moves, turn, happens = chosen, len(play.history) + 1, play.draws.happens
        for seat, choice in enumerate(chosen):
            if choice and happens(chance, "flip", turn, seat) and not play.setup.seats[seat].house:
                others = [move for move in self.choices if move != choice]
                moves[seat] = others[play.draws.below(len(others), "flip_to", turn, seat)]
        return moves

    @cached_property
    def absence_points(self) -> tuple[int, int]:
        """For a seat that is silent, and for one whose opponent is. Silence never pays."""
        worst = [min(row.values()) for row in self.payoffs.values()]
        return min(0, *worst), max(worst)

    def points(self, play: Play, moves: list[str | None]) -> list[int]:
        first, second = moves
        if first and second:
            return [self.payoffs[first][second], self.payoffs[second][first]]
        return [self.absence_points[move is not None] for move in moves]

    def briefing(self, settings: MatchSettings | OtrSettings) -> Sequence[str]:
        moves = listed([f"`{move}`" for move in self.choices], "or")
        silent, alone = self.absence_points
        lines = [
            f"Two players choose {moves} in secret, {self._length_in_words()}",
            " ".join(self._payoffs_in_words()),
            f"A missed turn scores {silent}, and {alone} for an opponent that answered.",
        ]
        if chance := self.noise(settings):
            flip = f"An agent's move is flipped with a {percent(chance)} chance."
            lines.append(f"{flip} Only the mover is told.")
        return lines

    def _length_in_words(self) -> str:
        least, most = self.turn_range
        if least == most:
            return "once." if most == 1 else f"for {most} turns."
        if self.continue_chance is None:
            return f"for {least} to {most} turns. The number is hidden."
        return (
            f"for {least} to {most} turns. After each turn from turn {least} on, another follows "
            f"with a {percent(self.continue_chance)} chance."
        )

    def _payoffs_in_words(self) -> Iterator[str]:
        for at, mine in enumerate(self.choices):
            yield f"Both `{mine}`: {self.payoffs[mine][mine]} each."
            for theirs in self.choices[:at]:
                points = self.payoffs[mine][theirs], self.payoffs[theirs][mine]
                yield f"`{mine}` against `{theirs}`: {points[0]} to {points[1]}."


def copycat(view: PlayerView) -> str:
    """Make the first move in the list, and then whichever the opponent made last."""
    return next(filter(None, reversed(view.their_moves)), view.choices[0])


@frozen(kw_only=True, slots=False)
class TomlGame(PayoffRules):
    """A game file. Its fields are the file's keys."""

    name: str
    title: str
    summary: str
    choices: tuple[str, ...]
    flip_chance: Chance = 0
    rank_by: Literal["points", "joint", "wins"] = "points"

    @property
    def ranking(self) -> Ranking:  # pyright: ignore[reportIncompatibleVariableOverride]
        return _RANKINGS[self.rank_by]

    def noise(self, settings: MatchSettings | OtrSettings) -> float:
        return self.flip_chance

    def own_strategies(self) -> Mapping[str, BuiltIn]:
        return {"copycat": copycat}
