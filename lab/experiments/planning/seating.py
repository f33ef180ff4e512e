"""Who sits with whom. The entrants come sorted by name, so the order of a file changes nothing."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
_CANDIDATES = 24


def tables_around(circle: Sequence[T], seats: int) -> list[tuple[T, ...]]:
    """A table starts at each place in the circle, so that each entrant has each seat once."""
    count = len(circle)
    return [tuple(circle[(first + at) % count] for at in range(seats)) for first in range(count)]


def tables_against(entrant: T, opponent: T, seats: int) -> list[tuple[T, ...]]:
    """The entrant has each seat once, and the opponent has all the others."""
    return [
        tuple(entrant if at == own else opponent for at in range(seats)) for own in range(seats)
    ]


def balanced_circles(count: int, seats: int, seed: bytes) -> Iterator[list[int]]:
    """An order of `count` entrants for each repeat, in which all pairs meet about equally often.

    Each is the one, of several drawn, that seats together those who have met least so far. So more
    repeats leave the earlier ones as they were.
    """
    dice = random.Random(seed)
    meetings: Counter[tuple[int, int]] = Counter()

    def pairs(circle: list[int]) -> Iterator[tuple[tuple[int, int], int]]:
        """Two who are `apart` places from each other share `seats - apart` tables."""
        for apart in range(1, seats):
            for at, first in enumerate(circle):
                second = circle[(at + apart) % count]
                yield (min(first, second), max(first, second)), seats - apart

    def familiarity(circle: list[int]) -> int:
        return sum(meetings[pair] * tables for pair, tables in pairs(circle))

    # With so few entrants, every order seats the same ones together, so one candidate is enough.
    candidates = 1 if seats - 1 <= count <= seats + 1 or count <= 3 else _CANDIDATES
    while True:
        drawn = [sorted(range(count), key=lambda _: dice.random()) for _ in range(candidates)]
        circle = min(drawn, key=familiarity)
        for pair, tables in pairs(circle):
            meetings[pair] += tables
        yield circle
