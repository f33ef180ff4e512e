"""Adds an experiment's games up, a repeat at a time, in memory that does not grow with repeats."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any

from attrs import Factory, define

from ..planning.conditions import Condition, Contestant, Experiment
from ..planning.schedule import Fixture
from ..played import Played
from .counts import Counts
from .measures import Measure, choice_measure, measures_of, points_measure
from .statistics import SHARE, UNBOUNDED, Interval, Ratio
from .summary import Behaviour, EntrantSummary, Estimate, PairedDifference, Pairing, Summary


def _ratios() -> defaultdict[Any, Ratio]:
    return defaultdict(Ratio)


@define
class _Entrant:
    """One entrant under one condition."""

    line: EntrantSummary
    condition: Condition
    measures: list[Measure]
    counts: Counts = Factory(Counts)  # of the open repeat
    latest: dict[str, float] = Factory(dict[str, float])  # the last repeat's figures, if whole
    # Repeats that lack a game would favour whoever missed a hard one: they are a last resort.
    whole: defaultdict[Any, Ratio] = Factory(_ratios)
    uneven: defaultdict[Any, Ratio] = Factory(_ratios)
    against: defaultdict[Any, Ratio] = Factory(_ratios)
    by_turn: defaultdict[Any, Ratio] = Factory(_ratios)
    by_outcome: defaultdict[Any, Ratio] = Factory(_ratios)

    def end_repeat(self) -> None:
        counts, self.counts = self.counts, Counts()
        self._add_decisions(counts)
        parts = [(measure.name, *measure.parts(counts)) for measure in self.measures]
        figures = {name: amount / out_of for name, amount, out_of in parts if out_of}
        for name, figure in figures.items():
            (self.whole if counts.is_whole else self.uneven)[name].add(figure)
        self.latest = figures if counts.is_whole else {}
        for opponent, (amount, out_of) in counts.against.items():
            if out_of:
                self.against[opponent].add(amount / out_of)

    def _add_decisions(self, counts: Counts) -> None:
        first = self.condition.rules.choices[0]
        by_turn: dict[Any, list[int]] = {}
        by_outcome: dict[Any, list[int]] = {}
        for (turn, own, theirs, choice), times in Counter(counts.decisions).items():
            if choice is not None:
                firsts = times if choice == first else 0
                sums = by_turn.setdefault(turn, [0, 0])
                sums[0] += firsts
                sums[1] += times
                if own and theirs:
                    sums = by_outcome.setdefault((own, theirs), [0, 0])
                    sums[0] += firsts
                    sums[1] += times
        for turn, (firsts, times) in by_turn.items():
            counts.chose_first += firsts
            counts.answered += times
            self.by_turn[turn].add(firsts, times)
        for outcome, (firsts, times) in by_outcome.items():
            self.by_outcome[outcome].add(firsts, times)


class Summarizer:
    """Makes a `Summary`. Give it a repeat's games in order, and then call `end_repeat`."""

    def __init__(self, experiment: Experiment) -> None:
        seated = [who.entrant for each in experiment.conditions for who in each.entrants]
        has_pledges = any(entrant.may_pledge for entrant in seated)
        has_models = any(entrant.model for entrant in seated)
        self._entrants: dict[Contestant, _Entrant] = {}
        for condition in experiment.conditions:
            measures = measures_of(condition.rules, has_pledges, has_models)
            for who in condition.entrants:
                self._entrants[who] = _Entrant(
                    EntrantSummary(condition.name, who.name), condition, measures
                )
        self._contrasts = [
            (self._entrants[old], self._entrants[new], _ratios())
            for baseline, other, _ in experiment.contrasts()
            for old in baseline.entrants
            for new in other.entrants
            if old.name == new.name
        ]
        self._previous: Played | None = None
        self.missing = 0

    def add(self, fixture: Fixture, played: Played | None) -> None:
        """`None` is a game that has not been played."""
        twin, self._previous = self._previous if fixture.is_swapped else None, played
        counts = played is not None and played.counts
        self.missing += not counts
        for at, who in enumerate(fixture.seats):
            if (entrant := self._entrants.get(who)) is None:
                continue
            if played:
                entrant.line.add(played.seats[at])
            if played and counts:
                entrant.counts.add(fixture, played, at)
                if twin and twin.counts:
                    entrant.counts.add_twins(played.seats[at], twin.seats[at])
            else:
                entrant.counts.is_whole = False

    def end_repeat(self) -> None:
        for entrant in self._entrants.values():
            entrant.end_repeat()
        for old, new, ratios in self._contrasts:
            for name in new.latest.keys() & old.latest.keys():
                ratios[name].add(new.latest[name] - old.latest[name])

    def summary(self) -> Summary:
        entrants = list(self._entrants.values())
        for entrant in entrants:
            _estimate(entrant)
        places = {name: at for at, name in enumerate({e.line.condition: 0 for e in entrants})}
        entrants.sort(key=lambda entrant: (places[entrant.line.condition], -_merit(entrant.line)))
        measures = [measure for entrant in entrants for measure in entrant.measures]
        for rules in (entrant.condition.rules for entrant in entrants):
            measures += filter(None, [points_measure(rules), choice_measure(rules)])
        return Summary(
            measures={measure.name: measure for measure in measures},
            lines=[entrant.line for entrant in entrants],
            pairs=[pairing for entrant in entrants for pairing in _pairings(entrant)],
            behaviour=[row for entrant in entrants for row in _behaviour(entrant)],
            differences=[row for contrast in self._contrasts for row in _differences(*contrast)],
            missing=self.missing,
        )


def _estimate(entrant: _Entrant) -> None:
    ratios = entrant.whole or entrant.uneven
    for measure in entrant.measures:
        interval = ratios.get(measure.name, Ratio()).interval(measure.bounds)
        interval = interval.as_difference() if measure.is_difference else interval
        entrant.line.estimates[measure.name] = Estimate(**_row(entrant, measure, interval))


def _merit(line: EntrantSummary) -> float:
    mean = next(iter(line.estimates.values())).mean
    return -math.inf if mean is None else mean


def _pairings(entrant: _Entrant) -> Iterator[Pairing]:
    measure = points_measure(entrant.condition.rules)
    for opponent, ratio in sorted(entrant.against.items()):
        yield Pairing(**_row(entrant, measure, ratio.interval(measure.bounds)), opponent=opponent)


def _behaviour(entrant: _Entrant) -> Iterator[Behaviour]:
    rules = entrant.condition.rules
    if (measure := choice_measure(rules)) is None:
        return
    for turn, ratio in sorted(entrant.by_turn.items()):
        yield Behaviour(**_row(entrant, measure, ratio.interval(SHARE)), by="turn", turn=turn)
    for own, theirs in product(rules.choices, repeat=2):
        if ratio := entrant.by_outcome.get((own, theirs)):
            row = _row(entrant, measure, ratio.interval(SHARE))
            yield Behaviour(**row, by="outcome", own_move=own, opponent_move=theirs)


def _differences(
    old: _Entrant, new: _Entrant, ratios: dict[Any, Ratio]
) -> Iterator[PairedDifference]:
    for measure in new.measures:
        if ratio := ratios.get(measure.name):
            least, most = measure.bounds
            bounds = (least - most, most - least) if measure.is_share else UNBOUNDED
            interval = ratio.interval(bounds).as_difference()
            yield PairedDifference(**_row(new, measure, interval), baseline=old.line.condition)


def _row(entrant: _Entrant, measure: Measure, interval: Interval) -> dict[str, Any]:
    names = {"condition": entrant.line.condition, "entrant": entrant.line.entrant}
    return names | {"measure": measure.name} | interval._asdict()
