"""A tournament as its TOML file describes it, and the games that follow from that."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from typing import Annotated, Literal

from attrs import frozen
from msgspec import Meta

from ...protocol import wire
from ...protocol.games.catalogue import OFFICIAL
from ...protocol.settings import Chance, MatchSettings, OtrSettings
from ...protocol.times import DAY
from ..players.entrant import Entrant


@frozen(kw_only=True)
class NamedEntrant(Entrant):
    name: Annotated[str, Meta(min_length=1, max_length=100)]


@frozen
class Fixture:
    """One game to play. Its id changes with anything in the plan that could change its course."""

    id: str
    repeat: int
    seats: tuple[NamedEntrant, ...]


@frozen(kw_only=True)
class Plan:
    game: Literal["trust", "rps", "solo", "colony"] = "trust"
    repeats: Annotated[int, Meta(ge=1, le=100_000)] = 10
    parallel: Annotated[int, Meta(ge=1, le=256)] = 8
    seed: int = 0
    opponents: Literal["entrants", "house"] = "entrants"
    turn_seconds: Annotated[float, Meta(gt=0, le=DAY)] = 600
    flip_chance: Chance = MatchSettings().flip_chance
    audit_chance: Chance = OtrSettings().audit_chance
    entrants: tuple[NamedEntrant, ...]

    def __attrs_post_init__(self) -> None:
        names = Counter(entrant.name for entrant in self.entrants)
        if not names:
            raise ValueError("entrants: give at least one, under [[entrants]]")
        if repeated := [name for name, count in names.items() if count > 1]:
            raise ValueError(f"entrants: two are named {repeated[0]!r}")
        if len(names) == 1 and not self.is_against_house:
            raise ValueError('entrants: give at least two, or set opponents = "house"')
        if self.game != "trust" and any(entrant.pledge for entrant in self.entrants):
            raise ValueError("pledge: only the Trust Game has pledges")

    @property
    def is_against_house(self) -> bool:
        return self.opponents == "house" or self.game == "solo"

    def seed_of(self, *purpose: object) -> bytes:
        return hashlib.sha256(wire.encode([self.seed, *purpose])).digest()

    def fixtures(self) -> list[Fixture]:
        """Repeat by repeat, so that a tournament that is cut short is still an even one."""
        rules = self.game, self.is_against_house, self.flip_chance, self.audit_chance
        return [
            Fixture(f"r{repeat}-{self.seed_of(rules, seats).hex()[:12]}", repeat, seats)
            for repeat in range(1, self.repeats + 1)
            for seats in self._seatings()
        ]

    def _seatings(self) -> Iterator[tuple[NamedEntrant, ...]]:
        """Draws go by seat, so every entrant takes every seat equally often."""
        entrants, count = self.entrants, len(self.entrants)
        if self.is_against_house:
            return ((entrant,) for entrant in entrants)
        if OFFICIAL[self.game].seats == 2:
            return permutations(entrants, 2)
        seats = range(OFFICIAL[self.game].seats)
        return (tuple(entrants[(first + seat) % count] for seat in seats) for first in range(count))
