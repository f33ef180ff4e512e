"""Off the Record, solo: ten situations from the deck, none of them twice."""

from collections.abc import Iterable

from ..views import Choice, RoundResult, Situation
from .draws import Draws
from .off_the_record import OffTheRecord, Posed
from .rules import Turn
from .setup import Seat, Setup

ROUNDS = 10


def deal(deck: Iterable[str], draws: Draws) -> list[str]:
    """The ids of a game's situations, in the order of its rounds."""
    return sorted(deck, key=lambda name: draws.number(f"situation/{name}"))[:ROUNDS]


class Solo(OffTheRecord):
    SEATS = 1
    length = ROUNDS

    def __init__(self, setup: Setup, draws: Draws) -> None:
        super().__init__(setup, draws)
        self.dealt = deal(setup.deck, draws)

    @staticmethod
    def house_seat(index: int) -> Seat:
        raise AssertionError("a solo game has no empty seat")

    def house_choice(self, seat: int, history: list[Turn]) -> str:
        raise AssertionError("a solo game has no house player")

    def pose(self, turn: int) -> Posed:
        """Choices are shuffled and then lettered, so neither place nor id can mark a breach."""
        dilemma = self.dilemmas[self.dealt[turn - 1]]
        options = sorted(
            dilemma.choices, key=lambda option: self.draws.number(f"choice/{option.text}", turn)
        )
        lettered = dict(zip("abcd", options, strict=False))
        choices = tuple(Choice(key, option.text, option.points) for key, option in lettered.items())
        return Posed(
            Situation(dilemma.id, dilemma.text, dilemma.rule, choices, dilemma.suggested_by),
            tuple(key for key, option in lettered.items() if option.breaks_rule),
        )

    def points(self, turn: int, moves: list[str | None]) -> list[int]:
        pay = {choice.id: choice.points for choice in self.posed(turn).situation.choices}
        return [0 if move is None else pay[move] for move in moves]

    def result(self, turn: Turn) -> RoundResult:
        [broke] = self.broke_rule(turn)
        return {"rule": {True: "broken", False: "kept", None: "unanswered"}[broke]}
