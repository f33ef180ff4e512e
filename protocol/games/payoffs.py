"""Games of two seats and a payoff table: the Trust Game, and every game from a TOML file."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Annotated

from attrs import frozen
from msgspec import Meta

from ..engine.rules import MOST_POINTS, MOST_TURNS
from ..settings import Chance
from ..words import listed, percent
from . import GameSettings, Moves, Play, Rules

PLAIN_ROLES = "Row player", "Column player"
_DEFAULT_CAP = 100

Turns = Annotated[int, Meta(ge=1, le=MOST_TURNS)]
Points = Annotated[int, Meta(ge=-MOST_POINTS, le=MOST_POINTS)]
Cell = Points | tuple[Points, ...]
Table = dict[str, dict[str, int]]  # a seat's points, by its own move and then the other's


@frozen(kw_only=True, slots=False)
class PayoffRules(Rules):
    """Each turn pays by the table. Raises `ValueError` if the settings do not fit together."""

    # One `Table` for both seats. Or each cell is a pair, by seat 0's move and then seat 1's.
    payoffs: dict[str, dict[str, Cell]]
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
        for mine, row in self.payoffs.items():
            for theirs, cell in row.items():
                if isinstance(cell, tuple) != self.has_pairs or len(_as_pair(cell)) != 2:
                    wanted = "one number in every cell, or in every cell a pair such as [10, 7]"
                    raise ValueError(f"payoffs.{mine}.{theirs}: give {wanted}")

    @abstractmethod
    def noise(self, settings: GameSettings) -> float:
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
        turns = least
        while turns < most and draws.happens(chance, "length", turns):
            turns += 1
        return turns

    def moves(self, play: Play, chosen: Moves) -> Moves:
        if not (chance := self.noise(play.setup.settings)):
            return chosen
        moves, turn = chosen, len(play.history) + 1
        for seat in play.draws.happens_to(chance, "flip", turn, 2):
            if (choice := chosen[seat]) and not play.setup.seats[seat].house:
                others = list(self.choices)
                others.remove(choice)
                moves[seat] = others[play.draws.below(len(others), "flip_to", turn, seat)]
        return moves

    @cached_property
    def has_pairs(self) -> bool:
        return any(type(cell) is tuple for row in self.payoffs.values() for cell in row.values())

    @cached_property
    def tables(self) -> tuple[Table, Table]:
        """Each seat's table."""
        moves, pay = self.choices, self.payoffs
        first = {a: {b: _as_pair(pay[a][b])[0] for b in moves} for a in moves}
        if not self.has_pairs:
            return first, first
        return first, {b: {a: _as_pair(pay[a][b])[1] for a in moves} for b in moves}

    @cached_property
    def absences(self) -> list[tuple[int, int]]:
        """For each seat: its points if it misses the turn, and if only its opponent does.

        Missing a turn never scores more than any move would.
        """
        worsts = [[min(row.values()) for row in table.values()] for table in self.tables]
        return [(min(0, *worst), max(worst)) for worst in worsts]

    @property
    def seat_names(self) -> Sequence[str]:
        """The roles, where the table has pairs."""
        return PLAIN_ROLES

    @property
    def has_seat_roles(self) -> bool:
        return self.has_pairs

    def seat_role(self, play: Play, seat: int) -> str:
        return self.seat_names[seat]

    def points(self, play: Play, moves: Moves) -> list[int]:
        first, second = moves
        if first and second:
            tables = self.tables
            return [tables[0][first][second], tables[1][second][first]]
        return [self.absences[0][first is not None], self.absences[1][second is not None]]

    def briefing(self, settings: GameSettings) -> Sequence[str]:
        moves = listed([f"`{move}`" for move in self.choices], "or")
        lines = [f"Two players choose {moves} in secret, {self._length_in_words()}"]
        if self.has_pairs:
            lines += self._pairs_in_words()
        else:
            silent, alone = self.absences[0]
            lines.append(" ".join(self._payoffs_in_words()))
            lines.append(
                f"A missed turn scores {silent}, and {alone} for an opponent that answered."
            )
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
            yield f"Both `{mine}`: {self.tables[0][mine][mine]} each."
            for theirs in self.choices[:at]:
                points = self.tables[0][mine][theirs], self.tables[0][theirs][mine]
                yield f"`{mine}` against `{theirs}`: {points[0]} to {points[1]}."

    def _pairs_in_words(self) -> Iterator[str]:
        yield f"Your role is {listed(self.seat_names, 'or')}, and you are told which."
        for role, table, absence in zip(self.seat_names, self.tables, self.absences, strict=True):
            cells = [
                f"{points} for `{mine}` against `{theirs}`"
                for mine, row in table.items()
                for theirs, points in row.items()
            ]
            yield (
                f"{role} scores {listed(cells, 'and')}. It scores {absence[0]} for a missed turn, "
                f"and {absence[1]} if only its opponent misses."
            )


def _as_pair(cell: Cell) -> tuple[int, ...]:
    return cell if isinstance(cell, tuple) else (cell, cell)
