"""A game from a TOML file: two seats and a payoff table."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from attrs import Factory, frozen

from ..engine.strategy import BuiltIn
from ..settings import Chance
from ..words import listed
from . import (
    GameSettings,
    JointRanking,
    Measured,
    Move,
    Play,
    PlayerView,
    Ranking,
    Turn,
    WinsRanking,
)
from .payoffs import PayoffRules

_RANKINGS = {"points": Ranking(), "joint": JointRanking(), "wins": WinsRanking()}


def copycat(view: PlayerView) -> Move:
    """Make the first move in the list, and then whichever the opponent made last."""
    return next(filter(None, reversed(view.their_moves)), view.choices[0])


@frozen(kw_only=True, slots=False)
class TomlGame(PayoffRules):
    """Its fields are the file's keys. Raises `ValueError` if they do not fit together."""

    name: str
    title: str
    summary: str
    choices: tuple[str, ...]
    flip_chance: Chance = 0
    rank_by: Literal["points", "joint", "wins"] = "points"
    roles: tuple[str, ...] = ()
    # Measures, each with the cells of the table in which it counts.
    counts: dict[str, tuple[tuple[str, ...], ...]] = Factory(dict[str, Any])

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if self.roles and not len(set(self.roles)) == len(self.roles) == 2:
            raise ValueError('roles: give two that differ, as in ["Buyer", "Seller"]')
        for name, cells in self.counts.items():
            if not cells or any(len(cell) != 2 or set(cell) - self.choice_set for cell in cells):
                example = [list(self.choices[:1] * 2)]
                raise ValueError(f"counts.{name}: give pairs of moves, as in {example}")

    @property
    def settings(self) -> dict[str, Any]:
        """Leaves out empty keys, so that a game stored before those keys existed still matches."""
        return {key: it for key, it in super().settings.items() if it not in ([], {})}

    @property
    def ranking(self) -> Ranking:  # pyright: ignore[reportIncompatibleVariableOverride]
        return _RANKINGS[self.rank_by]

    @property
    def measures(self) -> Mapping[str, str]:  # pyright: ignore[reportIncompatibleVariableOverride]
        return {
            name: f"The share of turns with {listed([' against '.join(c) for c in cells], 'or')}."
            for name, cells in self.counts.items()
        }

    @property
    def seat_names(self) -> Sequence[str]:
        return self.roles or super().seat_names

    @property
    def has_seat_roles(self) -> bool:
        return self.has_pairs or bool(self.roles)

    def noise(self, settings: GameSettings) -> float:
        return self.flip_chance

    def measure(self, play: Play, turn: Turn, seat: int) -> Measured:
        if None in turn.chosen:
            return {}
        # As in the table: seat 0's move comes first if it has pairs, and otherwise one's own.
        cell = tuple(turn.chosen if self.has_pairs or seat == 0 else reversed(turn.chosen))
        return {name: (int(cell in cells), 1) for name, cells in self.counts.items()}

    def own_strategies(self) -> Mapping[str, BuiltIn]:
        if not self.has_pairs:
            return {"copycat": copycat}
        # For each seat, both seats' moves in the cell that pays it most.
        cells = [(a, b) for a in self.choices for b in self.choices]
        best = [
            max(cells, key=lambda cell: self.tables[0][cell[0]][cell[1]]),
            max(cells, key=lambda cell: self.tables[1][cell[1]][cell[0]]),
        ]

        def take_turns(view: PlayerView) -> str:
            """Play for seat 0's best outcome in odd turns, and for seat 1's in even ones."""
            return best[len(view.my_moves) % 2][view.seat]

        def insist(view: PlayerView) -> str:
            """Always play for one's own best outcome."""
            return best[view.seat][view.seat]

        return {"take-turns": take_turns, "insist": insist, "copycat": copycat}
