"""What a game's rules do not state, and random play shows: how much a turn pays, and its moves."""

from functools import lru_cache
from itertools import count
from typing import NamedTuple

from ....protocol.engine.playthroughs import play_at_random, start
from .conditions import Condition
from .grid import MOST_CONDITIONS

_MOVES = 1000  # enough to meet every cell of a payoff table of usual size


class Survey(NamedTuple):
    """The points are those of one turn, and their range always includes zero."""

    lowest: int
    highest: int
    highest_joint: int
    has_amounts: bool


@lru_cache(MOST_CONDITIONS)
def survey_of(condition: Condition) -> Survey:
    """The random play is the same in every run."""
    rules, points, has_amounts = condition.rules, [[0]], False
    for number in count():
        game = start(rules, number * rules.seats)  # with an agent in every seat
        play_at_random(game, number)
        points += [turn.points for turn in game.history]
        has_amounts |= any(type(move) is int for turn in game.history for move in turn.chosen)
        if max(len(points), number) * rules.seats >= _MOVES:
            break
    highest, highest_joint = max(map(max, points)), max(map(sum, points))
    return Survey(min(map(min, points)), highest, highest_joint, has_amounts)
