"""Asks the rules which seats must move in a turn, and who may see each part of the turn."""

from collections.abc import Collection, Sequence

from . import bounds
from .moves import Legal
from .play import Closing, Opening, Play
from .rules import Moves, Rules
from .visibility import EVERYONE, Audience

# A game needs an `Opening` for each turn only if it overrides one of the first set of methods, and
# a `Closing` only if it overrides one of the second.
OPENING_METHODS = frozenset(
    {"legal_moves", "seats_out", "is_secret_turn", "who_hears", "turn_facts"}
)
CLOSING_METHODS = frozenset(
    {"is_secret_turn", "who_sees_role", "who_sees_move", "who_sees_points", "cost_if_seen"}
    | {"turn_facts", "result_facts"}
)


def opening_of(
    rules: Rules, play: Play, legal: Sequence[Legal], out: Sequence[int], missed: Collection[int]
) -> Opening:
    count, seats = len(legal), range(len(legal))
    sitting_out = [seat for seat in seats if not legal[seat]]
    opening = Opening(
        sitting_out=sitting_out,
        out=out,
        in_good_standing=[seat for seat in sitting_out if seat not in missed],
        is_secret=bool(rules.is_secret_turn(play)),
        facts=bounds.facts("turn_facts()", rules.turn_facts(play), count),
    )
    if rules.has_seat_roles:
        roles = [rules.seat_role(play, seat) for seat in seats]
        opening.roles = [None if role is None else bounds.label("a role", role) for role in roles]
        opening.roles_seen_by = [
            bounds.audience("who_sees_role()", rules.who_sees_role(play, seat), count)
            for seat in seats
        ]
    if rules.talk and (opening.is_secret or "who_hears" in rules.own_methods):
        opening.heard_by = [
            bounds.audience("who_hears()", rules.who_hears(play, seat), count) for seat in seats
        ]
    return opening


def closing_of(rules: Rules, play: Play, moves: Moves, opening: Opening) -> Closing:
    count, seats = len(moves), range(len(moves))
    moves_seen_by = [
        bounds.audience("who_sees_move()", rules.who_sees_move(play, moves, seat), count)
        for seat in seats
    ]
    usual = _seeing_all(
        [*moves_seen_by, *opening.roles_seen_by, *[f.seen_by for f in opening.facts]]
    )
    points_seen_by = [usual] * count
    for seat in seats if "who_sees_points" in rules.own_methods else ():
        if (given := rules.who_sees_points(play, moves, seat)) is not None:
            points_seen_by[seat] = bounds.audience("who_sees_points()", given, count)
    costs = [0] * count
    if "cost_if_seen" in rules.own_methods:
        costs = [rules.cost_if_seen(play, moves, seat) for seat in seats]
        bounds.points(costs, count, "cost_if_seen()")
    facts = bounds.facts("result_facts()", rules.result_facts(play, moves), count)
    return Closing(moves_seen_by, points_seen_by, costs, facts)


def _seeing_all(audiences: list[Audience]) -> Audience:
    """The viewers that are in every one of `audiences`.

    This is the default audience of points, which can give away any move, role or fact.
    """
    groups = [each.seats for each in audiences if each.seats is not None]
    if not groups:
        return EVERYONE
    return Audience(groups[0].intersection(*groups), any(each.for_good for each in audiences))
