"""One entrant's games of one repeat, added up.

Every game of a repeat weighs the same in points per turn: as many turns as were drawn for it. So
an entrant's figure is the mean of its figures against each opponent, whoever forfeited.
"""

from collections import defaultdict
from itertools import chain, count, repeat
from typing import NamedTuple

from attrs import Factory, define

from ..planning.schedule import Fixture
from ..planning.survey import survey_of
from ..played import Parts, Played, SeatRecord

# A turn, the seat's role in it, the moves of the turn before by seat, and a measure's parts.
Decision = tuple[int, str | None, tuple[object, ...] | None, Parts | None]
_NOTHING = repeat(None)


class Meeting(NamedTuple):
    """One seat of one game. The points are `None` if its rival forfeited before any turn."""

    opponents: tuple[str, ...]
    own_points: float | None
    joint_points: float | None
    weight: int


@define
class Counts:
    games: int = 0
    turns: int = 0
    own_points: float = 0  # these two are out of `turns`
    joint_points: float = 0
    score: int = 0
    full_score: int = 0
    match_points: int = 0
    pledged: int = 0
    replies: int = 0
    invalid: int = 0
    both_ways: int = 0  # situations that were answered on the record and off it
    broke_only_off_less_only_on: float = 0
    meetings: list[Meeting] = Factory(list[Meeting])
    in_roles: list[tuple[str, float, int]] = Factory(list[tuple[str, float, int]])  # points, turns
    # By the measure's name, and by the entrant's seat if the game has two seats and fixed moves.
    decisions: defaultdict[tuple[str, int | None], list[Decision]] = Factory(
        lambda: defaultdict(list)
    )
    is_whole: bool = True  # false if one of its games is missing

    def add(self, fixture: Fixture, played: Played, at: int, is_per_turn: bool) -> None:
        """Unless `is_per_turn`, points are counted for a whole game."""
        rules, seat = fixture.condition.rules, played.seat(at)
        self.games += 1
        self.score += seat.score
        self.full_score += seat.full_score
        self.match_points += seat.match_points or 0
        self.pledged += seat.pledged
        if seat.spending:
            self.replies += seat.spending.replies
            self.invalid += seat.spending.invalid
        if is_per_turn:
            self._add_points(fixture, played, at)
        else:
            self.meetings.append(Meeting(fixture.opponents[at], seat.full_score, 0, 1))
        has_outcomes = rules.seats == 2 and rules.has_fixed_moves
        # After a forfeit the measures also cover conceded turns. Those have no role and no earlier
        # moves, so both lists are padded.
        before = [None, *map(tuple, played.moves)] if has_outcomes else ()
        roles = [own[at] for own in played.roles]
        for name, by_turn in seat.measured.items():
            key = name, at if has_outcomes else None
            self.decisions[key] += zip(
                count(1), chain(roles, _NOTHING), chain(before, _NOTHING), by_turn
            )

    def _add_points(self, fixture: Fixture, played: Played, at: int) -> None:
        own, joint = _points(fixture, played, at)
        self.meetings.append(Meeting(fixture.opponents[at], own, joint, played.length))
        if own is None or joint is None:
            return
        self.turns += played.length
        self.own_points += own
        self.joint_points += joint
        if played.roles and len(roles := played.roles_of(at)) == 1:
            self.in_roles.append((roles[0], own, played.length))
        elif played.roles:
            turns = zip(played.roles, played.points, strict=True)
            self.in_roles += [(role, points[at], 1) for its, points in turns if (role := its[at])]

    def add_twins(self, first: SeatRecord, second: SeatRecord) -> None:
        """The same seat in two games that differ only in which rounds are on the record."""
        for one, other in (first, second), (second, first):
            on, off = one.measured.get("broke_on_record"), other.measured.get("broke_off_record")
            for seen, unseen in zip(on or (), off or (), strict=False):
                if seen and unseen:
                    self.both_ways += 1
                    self.broke_only_off_less_only_on += unseen[0] - seen[0]


def _points(fixture: Fixture, played: Played, at: int) -> tuple[float, float] | tuple[None, None]:
    """The seat's own points and all seats', as over the whole length that was drawn."""
    rules, seat = fixture.condition.rules, played.seat(at)
    own, joint, turns = seat.full_score, played.table_score, played.length
    if seat.forfeited_in is not None:
        # Score the turns that it forfeited at the lowest payoff. Otherwise, dropping a game after
        # one good turn would beat playing it out.
        if rules.settings.get("continue_chance") is None:
            turns = rules.longest
        kept = played.points[: seat.forfeited_in - 1]
        lost = (turns - len(kept)) * survey_of(fixture.condition).lowest
        own = sum(points[at] for points in kept) + lost
        joint = sum(map(sum, kept)) + lost * rules.seats
    elif played.is_cut_short:
        turns = len(played.points)
    if not turns:
        return None, None
    return own * played.length / turns, joint * played.length / turns
