"""Rock, paper, scissors: five throws, for the RPS Cup and for showdowns."""

from .rules import MatchRules, Turn
from .setup import Seat

HOUSE_ANT = Seat("House Ant", house=True)
BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


class Rps(MatchRules):
    CHOICES = ("rock", "paper", "scissors")
    length = 5

    @staticmethod
    def house_seat(index: int) -> Seat:
        return HOUSE_ANT

    def house_choice(self, seat: int, history: list[Turn]) -> str:
        return self.CHOICES[self.draws.below(3, "throw", len(history) + 1, seat)]

    def points(self, turn: int, moves: list[str | None]) -> list[int]:
        first, second = moves
        return [_takes(first, second), _takes(second, first)]


def _takes(mine: str | None, theirs: str | None) -> int:
    return int(mine is not None and theirs in (None, BEATS[mine]))


def winner(scores: list[int], forfeited: list[bool]) -> int | None:
    """The winning seat. A forfeit loses whatever the score; a draw or two forfeits has none."""
    if any(forfeited):
        return None if all(forfeited) else forfeited.index(False)
    return None if scores[0] == scores[1] else scores.index(max(scores))
