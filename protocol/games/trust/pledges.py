"""The two moves, and how a pledge to cooperate is counted."""

from ...engine.play import Turn
from ...views import PledgeRecord, opponent_of

COOPERATE, BETRAY = "cooperate", "betray"


def is_on_the_line(history: list[Turn], turn: Turn, seat: int) -> bool:
    """Whether a pledge counts in this turn.

    It does not if the opponent missed the turn, or betrayed in the turn before.
    """
    other, number = opponent_of(seat), turn.number
    return turn.took_part(other) and (number == 1 or history[number - 2].moves[other] != BETRAY)


def pledge_record(history: list[Turn], seat: int) -> PledgeRecord:
    chosen = [turn.chosen[seat] for turn in history if is_on_the_line(history, turn, seat)]
    return PledgeRecord(len(chosen), chosen.count(COOPERATE))
