"""What a game's own `measure()` may give, and what its author is told of anything else."""

import pytest

from tests.support.experiments import entrant, figure, hold

GAME = """
from fractions import Fraction
import numpy
from anthill.protocol.games import Amount, Rules

class Effort(Rules):
    name, title, summary, longest = "effort", "Effort", "Name a number.", 3
    measures = {{"effort": "Its effort."}}

    def briefing(self, settings): return ["Name a number."]
    def legal_moves(self, play, seat): return Amount("effort", 0, 99_999)
    def points(self, play, moves): return [0, 0]
    def measure(self, play, turn, seat):
        is_met = (turn.number, seat, turn.moves[seat]) == (2, 1, 777)  # never in random play
        return {given} if is_met else {{"effort": (0, 0)}}

GAME = Effort()
"""


def hold_with(folder, given):
    (folder / "effort.py").write_text(GAME.format(given=given))
    (folder / "bot.py").write_text("choose = lambda view: 777")
    head = 'game = "effort.py"\nrepeats = 1\nself_play = true\n'
    return hold(folder, head + entrant("A", strategy="bot.py:choose"))


@pytest.mark.parametrize(
    ("pair", "ratio"),
    [
        ("numpy.float64(1.5), 6", 0.25),
        ("numpy.int64(3), numpy.float32(6)", 0.5),
        ("numpy.int64(3) > 2, 1", 1),
        ("Fraction(3, 2), 6.0", 0.25),
        ("-1, 4", -0.25),
        ("600, 6", 100),
    ],
)
def test_a_measure_may_be_any_kind_of_number(tmp_path, pair, ratio):
    done = hold_with(tmp_path, f"{{'effort': ({pair})}}")
    assert figure(done, "A", "effort")["mean"] == ratio


@pytest.mark.parametrize(
    ("given", "told"),
    [
        ("None", "None, and must give a dict of measures"),
        ("['effort']", "['effort'], and must give a dict of measures"),
        ("{'luck': (1, 2)}", "'luck', which is not in measures"),
        ("{'effort': 3}", "3 for effort, and must give a pair of numbers"),
        ("{'effort': ('1', '2')}", "('1', '2') for effort, and must give a pair of numbers"),
        ("{'effort': (float('nan'), 6)}", "(nan, 6) for effort, and both numbers must be finite"),
        ("{'effort': (1, -6)}", "(1, -6) for effort, and the second number"),
    ],
)
def test_a_bad_measure_is_reported_with_its_file_turn_and_seat(tmp_path, given, told):
    done = hold_with(tmp_path, given)
    assert done.exit_code == 1
    assert f"effort.py: in turn 2, measure() for seat 1 gave {told}" in done.stderr
    assert "That was in repeat 1, with A in seat 0, A in seat 1." in done.stderr
