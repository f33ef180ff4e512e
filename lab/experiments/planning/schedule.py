"""The games of an experiment, repeat by repeat, so that one which is cut short is still even."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from attrs import frozen

from ..database import Results
from .conditions import Condition, Contestant, Experiment, digest_of
from .seating import balanced_circles, tables_against, tables_around

Seats = tuple[Contestant, ...]


@frozen
class Fixture:
    """A game of one repeat. `key` changes with anything that could change its course.

    Conditions that differ in nothing that bears on a game have the same key, and share the game.
    """

    condition: Condition
    seats: Seats
    key: str
    opponents: tuple[tuple[str, ...], ...]  # each seat's, by name, house players included
    has_models: bool
    is_swapped: bool  # it follows its twin, whose rounds on the record are off it here

    def shared_id(self, repeat: int) -> str:
        """The same in all conditions that share the game."""
        return f"r{repeat}-{self.key}"

    def game_id(self, repeat: int) -> str:
        return self.shared_id(repeat) + self.condition.id_suffix


class Repeat(NamedTuple):
    number: int
    fixtures: list[Fixture]  # condition by condition


def schedule(experiment: Experiment, results: Results) -> Iterator[Repeat]:
    each = [_by_repeat(experiment, condition, results) for condition in experiment.conditions]
    for number in range(1, experiment.plan.repeats + 1):
        yield Repeat(number, [fixture for fixtures in each for fixture in next(fixtures)])


def unplayed(experiment: Experiment, results: Results) -> Iterator[tuple[int, Fixture]]:
    """Each game that is still to be played, once, with its repeat."""
    for number, fixtures in schedule(experiment, results):
        settled = results.settled(number, experiment.plan.turn_seconds)
        for fixture in fixtures:
            if fixture.key not in settled:
                settled.add(fixture.key)
                yield number, fixture


def design_of(condition: Condition) -> str:
    """What the repeats that were taken over from format 1 are filed under."""
    names = [entrant.name for entrant in condition.entrants] if sits_in_circles(condition) else None
    return digest_of(condition.rules.name, condition.plan.seed, names)


def sits_in_circles(condition: Condition) -> bool:
    return condition.rules.seats > 2 and not condition.is_alone and not condition.opponents


def fixtures_at(condition: Condition, tables: Sequence[Seats], both_ways: bool) -> list[Fixture]:
    rules, seed, fixtures = condition.rules, condition.plan.seed, list[Fixture]()
    for seats in tables:
        house = [rules.house_seat(at).name for at in range(rules.seats - len(seats))]
        names = [seat.name for seat in seats] + house
        opponents = tuple((*names[:at], *names[at + 1 :]) for at in range(len(seats)))
        has_models = any(seat.prompt for seat in seats)
        for is_swapped in (False, True) if both_ways and condition.swapped_rules else (False,):
            key = digest_of(condition.digest, seed, [seat.digest for seat in seats], is_swapped)
            fixtures.append(Fixture(condition, seats, key, opponents, has_models, is_swapped))
    return fixtures


def tables_of(condition: Condition, circle: Sequence[Contestant]) -> list[Seats]:
    """Draws go by seat, so every entrant takes every seat equally often."""
    seats = condition.rules.seats
    if condition.is_alone:
        return [(entrant,) for entrant in circle]
    if condition.opponents:
        pairs = ((entrant, opponent) for entrant in circle for opponent in condition.opponents)
        return [table for pair in pairs for table in tables_against(*pair, seats)]
    if seats == 2:
        return list(permutations(circle, 2))
    return tables_around(circle, seats)


def _by_repeat(
    experiment: Experiment, condition: Condition, results: Results
) -> Iterator[list[Fixture]]:
    """A repeat that format 1 began with models keeps its seats, and gains no twins unasked."""
    entrants, adopted = condition.entrants, results.adopted_circles(design_of(condition))
    by_name = {entrant.name: entrant for entrant in entrants}
    circles = balanced_circles(len(entrants), condition.rules.seats, experiment.seed_of("seats"))
    usual = fixtures_at(condition, tables_of(condition, entrants), both_ways=True)
    for number in range(1, experiment.plan.repeats + 1):
        circle = entrants
        if sits_in_circles(condition):
            drawn = [entrants[at] for at in next(circles)]
            circle = [by_name[name] for name in adopted.get(number, ())] or drawn
        elif number not in adopted:
            yield usual
            continue
        both_ways = number not in adopted or bool(condition.plan.both_ways)
        yield fixtures_at(condition, tables_of(condition, circle), both_ways)
