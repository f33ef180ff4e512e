"""What random play shows of a game, and its rules do not state: its points, moves and roles."""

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
    roles: list[tuple[str | None, ...]]  # by turn and seat; empty if they differ between games
    has_like_turns: bool  # every turn has the same moves and roles, and leaves no state behind


@lru_cache(MOST_CONDITIONS)
def survey_of(condition: Condition) -> Survey:
    """The random play is the same in every run."""
    rules, points, has_amounts = condition.rules, [[0]], False
    casts: list[list[tuple[str | None, ...]]] = []
    for number in count():
        game = start(rules, number * rules.seats)  # with an agent in every seat
        play_at_random(game, number)
        points += [turn.points for turn in game.history]
        casts.append([tuple(turn.opening.roles or ()) for turn in game.history])
        has_amounts |= any(type(move) is int for turn in game.history for move in turn.chosen)
        if max(len(points), number) * rules.seats >= _MOVES:
            break
    highest, highest_joint = max(map(max, points)), max(map(sum, points))
    roles = max(casts, key=len)
    has_like_turns = (
        rules.has_fixed_moves
        and "next_state" not in rules.own_methods
        and all(len(set(cast)) <= 1 for cast in casts)
    )
    if any(cast != roles[: len(cast)] for cast in casts):
        roles = []
    return Survey(min(map(min, points)), highest, highest_joint, has_amounts, roles, has_like_turns)
