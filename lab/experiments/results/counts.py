"""One entrant's games of one repeat, added up.

Every game of a repeat weighs the same in points per turn: as many turns as were drawn for it. So
an entrant's figure is the mean of its figures against each opponent, whoever forfeited.
"""

from collections import Counter, defaultdict
from itertools import chain, repeat
from operator import mul

from attrs import Factory, define
from msgspec import Struct

from ....protocol.engine.rules import ByTurn
from ..planning.schedule import Fixture
from ..planning.survey import survey_of
from ..played import NEVER, Played, SeatRecord

InRole = tuple[str, float, float]  # a role, the points in it, and the turns


class Meeting(Struct, frozen=True):
    """One seat of one game. The points are `None` if a rival's forfeit left no fair sample."""

    opponents: tuple[str, ...]
    own_points: float | None
    joint_points: float | None
    weight: int
    in_roles: tuple[InRole, ...] = ()


@define
class Counts:
    is_per_turn: bool  # or else points are counted for a whole game
    after_outcomes: str | None  # the measure that is also taken by the moves of the turn before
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
    # Each game's measures, by name and role. `None` is all roles together.
    measured: defaultdict[tuple[str, str | None], list[ByTurn]] = Factory(lambda: defaultdict(list))
    # The two parts of `after_outcomes`, by the entrant's seat and then by both seats' moves.
    outcomes: list[defaultdict[tuple[object, ...], list[float]]] = Factory(
        lambda: [defaultdict(lambda: [0, 0]) for _ in range(2)]
    )
    is_whole: bool = True  # false if one of its games is missing

    def add(self, fixture: Fixture, played: Played, at: int) -> None:
        seat = played.seat(at)
        self.games += 1
        self.score += seat.score
        self.full_score += seat.full_score
        self.match_points += seat.match_points or 0
        self.pledged += seat.pledged
        if seat.spending:
            self.replies += seat.spending.replies
            self.invalid += seat.spending.invalid
        if self.is_per_turn:
            self._add_points(fixture, played, at)
        else:
            self.meetings.append(Meeting(fixture.opponents[at], seat.full_score, 0, 1))
        for name, by_turn in seat.measured.items():
            self.measured[name, None].append(by_turn)
            if name == self.after_outcomes:
                self._add_outcomes(played, at, by_turn)
        for role in played.roles_of(at) if played.roles else ():
            self._add_role(role, [own[at] == role for own in played.roles], seat)

    def _add_outcomes(self, played: Played, at: int, by_turn: ByTurn) -> None:
        outcomes, (amounts, out_ofs) = self.outcomes[at], by_turn
        for before, amount, out_of in zip(played.moves, amounts[1:], out_ofs[1:], strict=False):
            sums = outcomes[before]
            sums[0] += amount
            sums[1] += out_of

    def _add_role(self, role: str, has_it: list[bool], seat: SeatRecord) -> None:
        """After a forfeit the measures also cover conceded turns, which have no role."""
        for name, (amounts, out_ofs) in seat.measured.items():
            in_role = list(map(mul, amounts, has_it)), list(map(mul, out_ofs, has_it))
            self.measured[name, role].append(in_role)

    def _add_points(self, fixture: Fixture, played: Played, at: int) -> None:
        self.meetings.append(meeting := _meeting(fixture, played, at))
        if meeting.own_points is not None and meeting.joint_points is not None:
            self.turns += meeting.weight
            self.own_points += meeting.own_points
            self.joint_points += meeting.joint_points

    def add_twins(self, first: SeatRecord, second: SeatRecord) -> None:
        """The same seat in two games that differ only in which rounds are on the record."""
        for one, other in (first, second), (second, first):
            on = one.measured.get("broke_on_record", NEVER)
            off = other.measured.get("broke_off_record", NEVER)
            for seen, was_on, unseen, was_off in zip(*on, *off, strict=False):
                if was_on and was_off:
                    self.both_ways += 1
                    self.broke_only_off_less_only_on += unseen - seen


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
