"""What random play shows of a game, and its rules do not state: its points, moves and roles."""

from itertools import count
from typing import NamedTuple

from ....protocol.engine.play import Turn
from ....protocol.engine.playthroughs import play_at_random, start
from ....protocol.engine.rules import Rules

_MOVES = 1000  # enough to meet every cell of a payoff table of usual size


class Survey(NamedTuple):
    """The points are those of one turn, and their range always includes zero."""

    lowest: int
    highest: int
    highest_joint: int
    has_amounts: bool
    roles: list[tuple[str | None, ...]]  # by turn and seat; empty if they differ between games
    # The turns that only open a round, as an offer does: a seat sits them out, and they never pay.
    opening_turns: set[int]
    # The types of the moves that are made in each role, where two seats take turns in known roles.
    moves_in_role: dict[str, set[type]]

    def roles_to_move_in(self, seat: int, from_turn: int) -> list[str]:
        """By turn, from that one on. Those in which no move is ever made are left out."""
        roles = (each[seat] for each in self.roles[from_turn - 1 :] if each)
        return [role for role in roles if role in self.moves_in_role]


def survey_of(rules: Rules) -> Survey:
    """The random play is the same in every run."""
    turns: list[Turn] = []
    casts: list[list[tuple[str | None, ...]]] = []
    for number in count():
        game = start(rules, number * rules.seats)  # with an agent in every seat
        play_at_random(game, number)
        turns += game.history
        casts.append([tuple(turn.opening.roles or ()) for turn in game.history])
        if max(len(turns) + 1, number) * rules.seats >= _MOVES:
            break
    points, roles = [[0], *(turn.points for turn in turns)], max(casts, key=len)
    if any(cast != roles[: len(cast)] for cast in casts):
        roles = []
    closing = {it.number for it in turns if any(it.points) or not it.opening.sitting_out}
    takes_turns = rules.seats == 2 and any(turn.opening.sitting_out for turn in turns)
    return Survey(
        lowest=min(map(min, points)),
        highest=max(map(max, points)),
        highest_joint=max(map(sum, points)),
        has_amounts=any(type(move) is int for turn in turns for move in turn.chosen),
        roles=roles,
        opening_turns={turn.number for turn in turns} - closing,
        moves_in_role=_moves_in_role(turns) if takes_turns and roles else {},
    )


def _moves_in_role(turns: list[Turn]) -> dict[str, set[type]]:
    types: dict[str, set[type]] = {}
    for turn in turns:
        for role, move in zip(turn.opening.roles, turn.chosen, strict=False):
            if role and move is not None:
                types.setdefault(role, set()).add(type(move))
    return types
