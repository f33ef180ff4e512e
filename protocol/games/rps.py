"""Rock, paper, scissors: five throws, for the RPS Cup and for showdowns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ..engine.ranking import DRAW, WIN
from ..results import Row, RpsRow
from . import BuiltIn, GameSettings, Moves, Play, PlayerView, Rules, Tally, WinsRanking, dice

THROWS = 5
BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


class CupRanking(WinsRanking):
    criteria = ("points", "throw difference", "who started playing first")
    briefing = (
        f"More throws won takes the match. A win pays {WIN} tournament points, a draw {DRAW}.",
    )
    is_rated = True
    difference = "throw_difference"
    no_show_margin = THROWS

    def row(self, tally: Tally, **common: Any) -> Row:
        return RpsRow(**common, points=tally["points"], throw_difference=tally[self.difference])


def frequency(view: PlayerView) -> str:
    """Beat the throw that the opponent has made most often."""
    counts = Counter(map(str, view.their_moves))
    likeliest = max(BEATS, key=lambda throw: (counts[throw], dice.get().random()))
    return next(throw for throw, beaten in BEATS.items() if beaten == likeliest)


class Rps(Rules):
    name = "rps"
    title = "RPS Cup"
    summary = "Rock, paper, scissors: five throws, each chosen in secret. More throws won wins."
    choices = tuple(BEATS)
    turn_name = "throw"
    ranking = CupRanking()

    @property
    def longest(self) -> int:
        return THROWS

    def briefing(self, settings: GameSettings) -> Sequence[str]:
        return [
            f"Two players choose `rock`, `paper` or `scissors` in secret, {self.longest} times. "
            "Rock beats scissors, scissors beats paper, paper beats rock. A throw won is 1 point."
        ]

    def points(self, play: Play, moves: Moves) -> list[int]:
        first, second = moves
        return [_takes(first, second), _takes(second, first)]

    def own_strategies(self) -> Mapping[str, BuiltIn]:
        return {"frequency": frequency}


def _takes(mine: str | None, theirs: str | None) -> int:
    return int(mine is not None and theirs in (None, BEATS[mine]))
