"""The Trust Game: a prisoner's dilemma of unknown length, with noise and pledges."""

from ..views import Entry, PledgeRecord, message
from .draws import Draws
from .rules import MatchRules, Turn
from .setup import Seat, Setup

COOPERATE, BETRAY = "cooperate", "betray"
SHORTEST, LONGEST = 8, 12
TRUSTING_HUMAN = Seat("Trusting Human", house=True, pledged=True, pledge_record=PledgeRecord())

# My points, by my move and theirs.
PAYOFF: dict[tuple[str | None, str | None], int] = {
    (COOPERATE, COOPERATE): 3,
    (COOPERATE, BETRAY): 0,
    (BETRAY, COOPERATE): 5,
    (BETRAY, BETRAY): 1,
    (COOPERATE, None): 1,
    (BETRAY, None): 1,
    (None, COOPERATE): 0,
    (None, BETRAY): 0,
    (None, None): 0,
}
_FLIPPED = {COOPERATE: BETRAY, BETRAY: COOPERATE}


@message
class RecordedEntry(Entry):
    chosen: list[str | None]


class Trust(MatchRules):
    CHOICES = (COOPERATE, BETRAY)

    def __init__(self, setup: Setup, draws: Draws) -> None:
        super().__init__(setup, draws)
        self.length = SHORTEST + draws.below(LONGEST - SHORTEST + 1, "length")

    @staticmethod
    def house_seat(index: int) -> Seat:
        return TRUSTING_HUMAN

    def house_choice(self, seat: int, history: list[Turn]) -> str:
        return COOPERATE

    def moves(self, turn: int, chosen: list[str | None]) -> list[str | None]:
        return [self._move(turn, 0, chosen[0]), self._move(turn, 1, chosen[1])]

    def _move(self, turn: int, seat: int, choice: str | None) -> str | None:
        if choice is None or self.setup.seats[seat].house:
            return choice
        flipped = self.draws.happens(self.settings.flip_chance, "flip", turn, seat)
        return _FLIPPED[choice] if flipped else choice

    def points(self, turn: int, moves: list[str | None]) -> list[int]:
        first, second = moves
        return [PAYOFF[first, second], PAYOFF[second, first]]

    def recorded_entry(self, turn: Turn) -> RecordedEntry:
        return RecordedEntry(turn.number, turn.moves, turn.points, turn.chosen)


def pledge_record(history: list[Turn], seat: int) -> PledgeRecord:
    """How a pledge fared. It is off in a turn that the opponent missed, and after a betrayal."""
    on_the_line = kept = 0
    just_betrayed = False
    for turn in history:
        theirs = turn.moves[1 - seat]
        if theirs is not None and not just_betrayed:
            on_the_line += 1
            kept += turn.chosen[seat] == COOPERATE
        just_betrayed = theirs == BETRAY
    return PledgeRecord(on_the_line, kept)
