"""One entrant's games of one repeat, added up.

Every game of a repeat weighs the same in points per turn: as many turns as were drawn for it. So
an entrant's figure is the mean of its figures against each opponent, whoever forfeited.
"""

from collections import defaultdict
from itertools import chain, repeat
from operator import mul

from attrs import Factory, define
from msgspec import Struct

from ....protocol.engine.rules import ByTurn
from ..planning.schedule import Fixture
from ..played import NEVER, Played, SeatRecord

InRole = tuple[str, float, float]  # a role, the points in it, and the turns


class Meeting(Struct, frozen=True):
    """One seat of one game. The points are those of `weight` turns, less the `unplayed` ones."""

    opponents: tuple[str, ...]
    own_points: float
    joint_points: float
    weight: int
    in_roles: tuple[InRole, ...] = ()
    unplayed: int = 0  # the turns that a rival's forfeit took away
    unplayed_roles: tuple[str | None, ...] = ()  # by turn
    is_forfeited: bool = False

    @property
    def turns(self) -> int:
        return self.weight - self.unplayed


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
        self.turns += meeting.weight - meeting.unplayed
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
    """The seat's own points and all seats'."""
    seat, length = played.seat(at), played.length
    if seat.forfeited_in is not None:
        return _forfeited(fixture, played, at, seat.forfeited_in)
    turns = length
    if played.is_cut_short:
        if len(fixture.places[fixture.seats[at]]) > 1:  # or it could gain by its own crash
            return _forfeited(fixture, played, at, len(played.points) + 1)
        turns, opening = len(played.points), fixture.condition.survey.opening_turns
        while turns in opening and not any(played.points[turns - 1]):
            turns -= 1  # an offer that got no answer was no turn with a score of 0
    meeting = fixture.opponents[at], seat.full_score, played.table_score, length
    if not fixture.condition.rules.has_seat_roles:
        return Meeting(*meeting, (), length - turns)
    roles = _roles(fixture, played, at, length)
    in_roles = _in_roles(roles[:turns], played.points, at, 1)
    return Meeting(*meeting, in_roles, length - turns, tuple(roles[turns:]))


def _forfeited(fixture: Fixture, played: Played, at: int, in_turn: int) -> Meeting:
    """It is taken over the longest game, or one good turn would beat a game that was played out."""
    rules, lowest, length = fixture.condition.rules, fixture.condition.survey.lowest, played.length
    turns = rules.longest if rules.settings.get("continue_chance") is None else length
    points = played.points[: in_turn - 1]
    points += [[lowest] * rules.seats] * (turns - len(points))
    own = sum(each[at] for each in points) * length / turns
    joint = sum(map(sum, points)) * length / turns
    roles = _roles(fixture, played, at, turns) if rules.has_seat_roles else []
    in_roles = _in_roles(roles, points, at, length / turns)
    return Meeting(fixture.opponents[at], own, joint, length, in_roles, is_forfeited=True)


def _in_roles(
    roles: list[str | None], points: list[list[int]], at: int, weight: float
) -> tuple[InRole, ...]:
    """`weight` is that of one turn."""
    in_roles: dict[str, InRole] = {}
    for role, won in zip(roles, chain((each[at] for each in points), repeat(0)), strict=False):
        if role:
            _add_in_role(in_roles, role, won * weight, weight)
    return tuple(in_roles.values())


def _add_in_role(in_roles: dict[str, InRole], role: str, points: float, turns: float) -> None:
    _, amount, out_of = in_roles.get(role, (role, 0, 0))
    in_roles[role] = role, amount + points, out_of + turns


def _roles(fixture: Fixture, played: Played, at: int, turns: int) -> list[str | None]:
    """By turn. One that was not played has the role that it has in every game, or else the last."""
    usual = fixture.condition.survey.roles[len(played.roles) : turns]
    roles = [each[at] for each in chain(played.roles, usual)]
    return (roles + roles[-1:] * turns)[:turns]


def average_of(meetings: dict[Meeting, int]) -> Meeting | None:
    """What one turn brought in these, each counted so many times. `None` if they had no turn."""
    if not (turns := sum(it.turns * times for it, times in meetings.items())):
        return None
    own = sum(it.own_points * times for it, times in meetings.items())
    joint = sum(it.joint_points * times for it, times in meetings.items())
    in_roles: dict[str, InRole] = {}
    for meeting, times in meetings.items():
        for role, points, its_turns in meeting.in_roles:
            _add_in_role(in_roles, role, points * times / turns, its_turns * times / turns)
    return Meeting((), own / turns, joint / turns, 1, tuple(in_roles.values()))


def unplayed_part(meeting: Meeting, averages: list[Meeting]) -> Meeting:
    """Each unplayed turn as the first of `averages` has it, or the first that has its role."""
    first, turns = averages[0], meeting.unplayed
    rates = {role: won / share for it in reversed(averages) for role, won, share in it.in_roles}
    in_roles: dict[str, InRole] = {}
    for role in filter(None, meeting.unplayed_roles):
        _add_in_role(in_roles, role, rates.get(role, first.own_points), 1)
    with_no_role = turns - sum(its_turns for *_, its_turns in in_roles.values())
    own = sum(won for _, won, _ in in_roles.values()) + with_no_role * first.own_points
    joint = turns * first.joint_points
    return Meeting(meeting.opponents, own, joint, turns, tuple(in_roles.values()))
