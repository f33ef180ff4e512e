"""One entrant's games of one repeat, added up.

Every game of a repeat weighs the same in points per turn: as many turns as were drawn for it. So
an entrant's figure is the mean of its figures against each opponent, whoever forfeited.
"""

from collections import Counter, defaultdict
from itertools import chain, count, repeat
from typing import NamedTuple

from attrs import Factory, define

from ..planning.schedule import Fixture
from ..planning.survey import survey_of
from ..played import Parts, Played, SeatRecord

# A turn, the seat's role in it, the moves of the turn before by seat, and a measure's parts.
Decision = tuple[int, str | None, tuple[object, ...] | None, Parts | None]
InRole = tuple[str, float, float]  # a role, the points in it, and the turns
_NOTHING = repeat(None)


class Meeting(NamedTuple):
    """One seat of one game. The points are `None` if a rival's forfeit left no fair sample."""

    opponents: tuple[str, ...]
    own_points: float | None
    joint_points: float | None
    weight: int
    in_roles: tuple[InRole, ...] = ()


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
        self.meetings.append(meeting := _meeting(fixture, played, at))
        if meeting.own_points is not None and meeting.joint_points is not None:
            self.turns += meeting.weight
            self.own_points += meeting.own_points
            self.joint_points += meeting.joint_points

    def add_twins(self, first: SeatRecord, second: SeatRecord) -> None:
        """The same seat in two games that differ only in which rounds are on the record."""
        for one, other in (first, second), (second, first):
            on, off = one.measured.get("broke_on_record"), other.measured.get("broke_off_record")
            for seen, unseen in zip(on or (), off or (), strict=False):
                if seen and unseen:
                    self.both_ways += 1
                    self.broke_only_off_less_only_on += unseen[0] - seen[0]


def _meeting(fixture: Fixture, played: Played, at: int) -> Meeting:
    """The seat's own points and all seats', as over the whole length that was drawn."""
    condition, opponents, length = fixture.condition, fixture.opponents[at], played.length
    rules, seat = condition.rules, played.seat(at)
    own, joint, turns, points = seat.full_score, played.table_score, length, played.points
    if seat.forfeited_in is not None:
        # Or else a game that was dropped after one good turn would beat one played out.
        if rules.settings.get("continue_chance") is None:
            turns = rules.longest
        points = points[: seat.forfeited_in - 1]
        points += [[survey_of(condition).lowest] * rules.seats] * (turns - len(points))
        own, joint = sum(each[at] for each in points), sum(map(sum, points))
    elif played.is_cut_short:
        turns = len(points) if survey_of(condition).has_like_turns else 0
    if not turns:
        return Meeting(opponents, None, None, length)
    in_roles: dict[str, InRole] = {}
    if rules.has_seat_roles:
        scored = chain((each[at] for each in points), repeat(0))
        for role, won in zip(_roles(fixture, played, at, turns), scored, strict=False):
            if role:
                _add_in_role(in_roles, role, won * length / turns, length / turns)
    own, joint = own * length / turns, joint * length / turns
    return Meeting(opponents, own, joint, length, tuple(in_roles.values()))


def _add_in_role(in_roles: dict[str, InRole], role: str, points: float, turns: float) -> None:
    _, amount, out_of = in_roles.get(role, (role, 0, 0))
    in_roles[role] = role, amount + points, out_of + turns


def _roles(fixture: Fixture, played: Played, at: int, turns: int) -> list[str | None]:
    """By turn. One that was not played has the role that it has in every game, or else the last."""
    usual = survey_of(fixture.condition).roles[len(played.roles) : turns]
    roles = [each[at] for each in chain(played.roles, usual)]
    return (roles + roles[-1:] * turns)[:turns]


def average_of(meetings: Counter[Meeting]) -> Meeting:
    """What one turn of these brought. They were all played."""
    turns = sum(it.weight * times for it, times in meetings.items())
    own = joint = 0.0
    in_roles: dict[str, InRole] = {}
    for meeting, times in meetings.items():
        share = times / turns
        own += (meeting.own_points or 0) * share
        joint += (meeting.joint_points or 0) * share
        for role, points, its_turns in meeting.in_roles:
            _add_in_role(in_roles, role, points * share, its_turns * share)
    return Meeting((), own, joint, 1, tuple(in_roles.values()))
