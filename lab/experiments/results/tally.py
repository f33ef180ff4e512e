"""Adds an experiment's games up, a repeat at a time, and keeps only a few sums of each."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import combinations, product, zip_longest
from operator import attrgetter
from typing import Any

from attrs import Factory, define, field

from ..planning.conditions import Condition, Contestant, Experiment
from ..planning.schedule import Fixture
from ..played import Played
from .counts import Counts, Meeting, average_of, unplayed_part
from .measures import Measure, Measures, measures_of
from .statistics import UNBOUNDED, Interval, Pool, Series, difference, estimate
from .summary import (
    Behaviour,
    Comparison,
    EntrantSummary,
    Estimate,
    InRole,
    PairedDifference,
    Pairing,
    Summary,
)

# A part of an entrant's play, such as ("turn", "offer", role, 3): its kind comes first.
Part = tuple[Any, ...]
Sums = defaultdict[Part, list[float]]  # an amount, and what it is out of
Rivals = tuple[str, ...]
_unplayed = attrgetter("unplayed")


@define
class _Entrant:
    """One entrant under one condition."""

    line: EntrantSummary
    condition: Condition
    measures: Measures
    counts: Counts = field(init=False)  # of the open repeat
    series: defaultdict[str, Series] = Factory(lambda: defaultdict(Series))  # by measure
    is_whole: list[bool] = Factory(list[bool])  # by repeat
    # For the repeats that are whole, and for the others.
    pools_if: dict[bool, defaultdict[Part, Pool]] = Factory(
        lambda: {True: defaultdict(Pool), False: defaultdict(Pool)}
    )
    met: Counter[Meeting] = Factory(Counter[Meeting])  # in games of two seats
    # By repeat, the games of those in which a rival's forfeit left a gap to fill.
    with_gaps: dict[int, list[Meeting]] = Factory(dict[int, list[Meeting]])

    def __attrs_post_init__(self) -> None:
        rules, first_move = self.condition.rules, self.measures.first_move
        has_outcomes = rules.seats == 2 and rules.has_fixed_moves
        after_outcomes = first_move.name if first_move and has_outcomes else None
        self.counts = Counts(bool(self.measures.points.points), after_outcomes)

    @property
    def whole_repeats(self) -> list[int]:
        return [at for at, is_whole in enumerate(self.is_whole) if is_whole]

    @property
    def pools(self) -> defaultdict[Part, Pool]:
        """The pools of the whole repeats, or of the others if no repeat is whole.

        A repeat that lacks a game would favour whoever missed a hard one.
        """
        return self.pools_if[any(self.is_whole)]

    def end_repeat(self) -> None:
        counts, self.counts = (
            self.counts,
            Counts(self.counts.is_per_turn, self.counts.after_outcomes),
        )
        sums: Sums = defaultdict(lambda: [0, 0])
        self._add_meetings(counts, sums)
        _add_measures(counts, sums)
        for measure in self.measures.tabled:
            parts = measure.parts(counts) if measure.parts else sums["role", measure.name, None]
            self.series[measure.name].append(*parts)
        self.is_whole.append(counts.is_whole)
        self._pool(sums, counts.is_whole)

    def _pool(self, sums: Sums, is_whole: bool) -> None:
        pools = self.pools_if[is_whole]
        for part, (amount, out_of) in sums.items():
            if out_of:
                pools[part][amount, out_of] += 1

    def _add_meetings(self, counts: Counts, sums: Sums) -> None:
        if self.condition.rules.seats == 2:
            self.met.update(counts.meetings)
        if any(map(_unplayed, counts.meetings)):
            self.with_gaps[len(self.is_whole)] = counts.meetings
        else:
            for meeting in counts.meetings:
                self._add_meeting(meeting, sums)

    def _add_meeting(self, meeting: Meeting, sums: Sums) -> None:
        for opponent in set(meeting.opponents):
            _add(sums["own_points", opponent], meeting.own_points, meeting.turns)
        for role, points, turns in meeting.in_roles:
            _add(sums["role", self.measures.points.name, role], points, turns)

    def fill_gaps(self, usual_turn: Callable[[Rivals], Meeting | None]) -> None:
        """Counts each turn that a rival's forfeit took away as an average turn against that rival.

        The entrant's own average needs games that went further than this one did, since a turn or
        two must not stand for a whole game. Without any, it gets the `usual_turn` of all entrants.
        """

        @cache
        def averages_after(turns: int, rival: Rivals) -> list[Meeting]:
            own = {
                it: times
                for it, times in self.met.items()
                if it.opponents == rival and not it.unplayed and it.weight > turns
            }
            return [it for it in (average_of(own), usual_turn(rival)) if it]

        for at, meetings in self.with_gaps.items():
            sums: Sums = defaultdict(lambda: [0, 0])
            for meeting in meetings:
                self._add_meeting(meeting, sums)
                if meeting.unplayed and (known := averages_after(meeting.turns, meeting.opponents)):
                    self._add_meeting(rest := unplayed_part(meeting, known), sums)
                    for measure in self.measures.tabled:
                        if measure.points:
                            series = self.series[measure.name]
                            series.amounts[at] += getattr(rest, measure.points)
                            series.out_ofs[at] += rest.turns
            self._pool(sums, self.is_whole[at])

    def row(self, measure: Measure, interval: Interval) -> dict[str, Any]:
        names = {"condition": self.line.condition, "entrant": self.line.entrant}
        return names | {"measure": measure.name} | interval._asdict()

    def row_of(self, measure: Measure, part: Part) -> dict[str, Any]:
        return self.row(measure, estimate(self.pools[part], measure.bounds))

    def parts(self, *start: object) -> list[Part]:
        """The parts that have data and begin with `start`, in order."""
        found = (part for part in self.pools if part[: len(start)] == start)
        return sorted(found, key=lambda part: [(it is not None, it) for it in part])


def _usual_turn(table: list[_Entrant], rival: Rivals) -> Meeting | None:
    """The average turn of all entrants against the rival, in the games they did not forfeit."""
    games = Counter[Meeting]()
    for entrant in table:
        met = entrant.met.items()
        games.update({it: n for it, n in met if it.opponents == rival and not it.is_forfeited})
    return average_of(games)


def _add_measures(counts: Counts, sums: Sums) -> None:
    for (name, role), games in counts.measured.items():
        amounts, out_ofs = map(_sums_by_turn, zip(*games, strict=True))
        _add(sums["role", name, role], sum(amounts), sum(out_ofs))
        for turn, amount in enumerate(amounts):
            sums["turn", name, role, turn + 1] = [amount, out_ofs[turn]]
    for at, outcomes in enumerate(counts.outcomes):
        for moves, (amount, out_of) in outcomes.items():
            _add(sums["outcome", moves[at], moves[1 - at]], amount, out_of)


def _sums_by_turn(games: Iterable[list[float]]) -> list[float]:
    return list(map(sum, zip_longest(*games, fillvalue=0)))


def _add(sums: list[float], amount: float, out_of: float) -> None:
    sums[0] += amount
    sums[1] += out_of


class Summarizer:
    """Makes a `Summary`. Give it a repeat's games in order, and then call `end_repeat`."""

    def __init__(self, experiment: Experiment) -> None:
        seated = [who.entrant for each in experiment.conditions for who in each.entrants]
        self._experiment = experiment
        self._entrants: dict[Contestant, _Entrant] = {}
        for condition in experiment.conditions:
            measures = measures_of(condition, seated)
            for who in condition.entrants:
                line = EntrantSummary(condition.name, who.name)
                self._entrants[who] = _Entrant(line, condition, measures)
        self._previous: Played | None = None
        self.missing = 0

    def add(self, fixture: Fixture, played: Played | None) -> None:
        """`None` is a game that has not been played."""
        twin, self._previous = self._previous if fixture.is_swapped else None, played
        self.missing += not (played and played.counts)
        for who, places in fixture.places.items():
            if (entrant := self._entrants.get(who)) is None:
                continue
            if played:
                entrant.line.add(played, places)
            if not (played and played.counts):
                entrant.counts.is_whole = False
                continue
            for at in places:
                entrant.counts.add(fixture, played, at)
                if twin and twin.counts:
                    entrant.counts.add_twins(played.seat(at), twin.seat(at))

    def end_repeat(self) -> None:
        for entrant in self._entrants.values():
            entrant.end_repeat()

    def summary(self) -> Summary:
        tables: list[list[_Entrant]] = []
        for condition in self._experiment.conditions:
            table = [self._entrants[who] for who in condition.entrants]
            usual_turn = cache(partial(_usual_turn, table))
            for entrant in table:
                entrant.fill_gaps(usual_turn)
                entrant.line.estimates = {row.measure: row for row in _table(entrant)}
            tables.append(sorted(table, key=_place))
        entrants = [entrant for table in tables for entrant in table]
        return Summary(
            measures={it.name: it for entrant in entrants for it in entrant.measures.all},
            lines=[entrant.line for entrant in entrants],
            roles=[row for entrant in entrants for row in _roles(entrant)],
            pairs=[row for entrant in entrants for row in _pairings(entrant)],
            behaviour=[row for entrant in entrants for row in _behaviour(entrant)],
            differences=[
                PairedDifference(**row, baseline=old.line.condition)
                for old, new in self._contrasts()
                for row in _differences(new, old)
            ],
            comparisons=[
                Comparison(**row, rival=lower.line.entrant)
                for table in tables
                for higher, lower in combinations(table, 2)
                for row in _differences(higher, lower)
            ],
            missing=self.missing,
        )

    def _contrasts(self) -> Iterator[tuple[_Entrant, _Entrant]]:
        for baseline, other, _ in self._experiment.contrasts():
            for old, new in product(baseline.entrants, other.entrants):
                if old.name == new.name:
                    yield self._entrants[old], self._entrants[new]


def _table(entrant: _Entrant) -> Iterator[Estimate]:
    repeats = entrant.whole_repeats or range(len(entrant.is_whole))
    for measure in entrant.measures.tabled:
        interval = estimate(entrant.series[measure.name].pool(repeats), measure.bounds)
        interval = interval.as_difference() if measure.is_difference else interval
        yield Estimate(**entrant.row(measure, interval))


def _place(entrant: _Entrant) -> tuple[float, int]:
    """Of two that are level, the one with fewer forfeits is ahead."""
    mean = next(iter(entrant.line.estimates.values())).mean
    return math.inf if mean is None else -mean, entrant.line.endings["forfeit"]


def _roles(entrant: _Entrant) -> Iterator[InRole]:
    for measure in entrant.measures.all:
        for part in entrant.parts("role", measure.name):
            if role := part[-1]:
                yield InRole(**entrant.row_of(measure, part), role=role)


def _pairings(entrant: _Entrant) -> Iterator[Pairing]:
    for part in entrant.parts("own_points"):
        yield Pairing(**entrant.row_of(entrant.measures.points, part), opponent=part[-1])


def _behaviour(entrant: _Entrant) -> Iterator[Behaviour]:
    for measure in entrant.measures.all:
        for part in entrant.parts("turn", measure.name):
            *_, role, turn = part
            yield Behaviour(**entrant.row_of(measure, part), by="turn", turn=turn, role=role)
    if measure := entrant.measures.first_move:
        for own, theirs in product(entrant.condition.rules.choices, repeat=2):
            if (part := ("outcome", own, theirs)) in entrant.pools:
                row = entrant.row_of(measure, part)
                yield Behaviour(**row, by="outcome", own_move=own, opponent_move=theirs)


def _differences(one: _Entrant, other: _Entrant) -> Iterator[dict[str, Any]]:
    """The figures of `one` less those of `other`, in the repeats that are whole for both."""
    repeats = [at for at in one.whole_repeats if other.is_whole[at]]
    for measure in one.measures.tabled:
        if measure.name in other.series:
            least, most = measure.bounds
            bounds = (least - most, most - least) if measure.is_share else UNBOUNDED
            name = measure.name
            interval = difference(one.series[name], other.series[name], repeats, bounds)
            if interval.repeats:
                yield one.row(measure, interval)
