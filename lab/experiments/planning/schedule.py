"""The games of an experiment, in the order of their repeats.

A run that is stopped early has thus played about as many games of every condition.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations, repeat
from typing import NamedTuple

from attrs import frozen

from ..database import Results
from ..played import Table
from .conditions import Condition, Contestant, Experiment, digest_of
from .seating import balanced_circles, tables_against, tables_around


@frozen(eq=False)
class Fixture:
    """A game of one repeat. `key` changes with anything that could change its course.

    Conditions that differ in nothing that bears on a game have the same key, and share the game.
    """

    condition: Condition
    seats: dict[int, Contestant]  # house players have the others
    places: dict[Contestant, list[int]]  # the seats that each has
    key: str
    opponents: dict[int, tuple[str, ...]]  # each seat's, by name, house players included
    has_models: bool
    # It repeats the fixture before it, with the rounds on and off the record exchanged.
    is_swapped: bool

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


def save_seatings(experiment: Experiment, results: Results) -> None:
    """Stores the seatings of games with a model.

    Those games cost money, so they must still count if a later release draws seats differently.
    """
    for condition in experiment.conditions:
        if any(who.prompt for who in condition.contestants):
            design, drawn = design_of(condition), _drawn_seatings(experiment, condition)
            for number in range(1, experiment.plan.repeats + 1):
                results.put_seating(design, number, next(drawn))


def design_of(condition: Condition) -> str:
    """A digest of everything in the plan that decides who sits where."""
    plan, rules = condition.plan, condition.rules
    names = [entrant.name for entrant in condition.entrants]
    who = names, plan.opponents, plan.self_play, plan.both_ways
    return digest_of(rules.name, rules.seats, rules.has_seat_roles, plan.seed, *who)


def seating_of(condition: Condition, circle: Sequence[str], both_ways: bool) -> list[Table]:
    """One repeat's tables. Draws go by seat, so every entrant takes every seat equally often."""
    seats = condition.rules.seats
    if condition.is_alone:
        company = [(name,) for name in circle]
    elif condition.opponents:
        pairs = ((name, opponent.name) for name in circle for opponent in condition.opponents)
        company = [names for pair in pairs for names in tables_against(*pair, seats)]
    else:
        company = list(permutations(circle, 2)) if seats == 2 else tables_around(circle, seats)
    if condition.plan.self_play:
        company += [(name,) * seats for name in circle if (name,) * seats not in company]
    # An entrant that is alone with the house sits first, unless seats have roles.
    return [
        Table(names, is_swapped, first_seat)
        for names in company
        for first_seat in range(seats - len(names) + 1 if condition.rules.has_seat_roles else 1)
        for is_swapped in ((False, True) if both_ways else (False,))
    ]


def fixture_at(condition: Condition, table: Table) -> Fixture:
    rules, by_name = condition.rules, {who.name: who for who in condition.contestants}
    seats = {at: by_name[name] for at, name in enumerate(table.names, table.first_seat)}
    house = [rules.house_seat(index).name for index in range(rules.seats - len(seats))]
    names = [*house[: table.first_seat], *table.names, *house[table.first_seat :]]
    opponents = {at: (*names[:at], *names[at + 1 :]) for at in seats}
    digests = [None] * table.first_seat + [who.digest for who in seats.values()]
    key = digest_of(condition.digest, condition.plan.seed, digests, table.is_swapped)
    has_models = any(who.prompt for who in seats.values())
    places = {who: [at for at in seats if seats[at] is who] for who in seats.values()}
    return Fixture(condition, seats, places, key, opponents, has_models, table.is_swapped)


def _drawn_seatings(experiment: Experiment, condition: Condition) -> Iterator[list[Table]]:
    """Only where entrants meet at tables of three or more does the seating change by repeat."""
    names, seats = [entrant.name for entrant in condition.entrants], condition.rules.seats
    both_ways = condition.swapped_rules is not None
    if seats == 2 or condition.is_alone or condition.opponents:
        return repeat(seating_of(condition, names, both_ways))
    circles = balanced_circles(len(names), seats, experiment.seed_of("seats"))
    return (seating_of(condition, [names[at] for at in circle], both_ways) for circle in circles)


def _by_repeat(
    experiment: Experiment, condition: Condition, results: Results
) -> Iterator[list[Fixture]]:
    saved = results.seatings(design_of(condition))
    seating, fixtures = list[Table](), list[Fixture]()
    for number, drawn in enumerate(_drawn_seatings(experiment, condition), 1):
        previous, seating = seating, saved.get(number, drawn)
        if seating != previous:
            fixtures = [fixture_at(condition, table) for table in seating]
        yield fixtures
