"""The two moves, and how a pledge to cooperate is counted."""

from ...engine.play import Turn
from ...views import PledgeRecord, opponent_of

COOPERATE, BETRAY = "cooperate", "betray"


def pledge_record(history: list[Turn], seat: int) -> PledgeRecord:
    """How a pledge fared. It is off in a turn that the opponent missed, and after a betrayal."""
    on_the_line = kept = 0
    just_betrayed, other = False, opponent_of(seat)
    for turn in history:
        if not just_betrayed and turn.took_part(other):
            on_the_line += 1
            kept += turn.chosen[seat] == COOPERATE
        just_betrayed = turn.moves[other] == BETRAY
    return PledgeRecord(on_the_line, kept)
