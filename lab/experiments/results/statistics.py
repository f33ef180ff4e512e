"""Pooled figures and their 95% intervals.

A figure is the sum of the repeats' amounts over the sum of what they are out of. A mean of each
repeat's ratio would give a short game the weight of a long one.

The games of one repeat share their draws, and the turns of one game depend on each other. So the
repeat is the unit of observation. The standard error is the jackknife's: it comes from how far the
figure moves when one repeat is left out. If all repeats weigh the same, that is the usual one.
"""

import math
from array import array
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ....protocol.intervals import critical_t

Bounds = tuple[float, float]
SHARE: Bounds = (0, 1)
UNBOUNDED: Bounds = (-math.inf, math.inf)
# How many repeats gave each amount and what it is out of, which is never zero.
Pool = Counter[tuple[float, float]]
# With no real effect, six differences share a sign at most 3 times in 100, and five do so 6 times
# in 100.
FEWEST_THAT_AGREE = 6


class Interval(NamedTuple):
    """`mean` is `None` with no repeat, and the ends are `None` with fewer than two."""

    mean: float | None
    low: float | None
    high: float | None
    repeats: int

    def as_difference(self) -> "Interval":
        """Drops an interval of no width from a few repeats, which may all agree by luck."""
        is_luck = self.low == self.high and self.repeats < FEWEST_THAT_AGREE
        return self._replace(low=None, high=None) if is_luck else self


class Series:
    """One figure's parts in each repeat, in order, so that two figures can be paired."""

    def __init__(self) -> None:
        self.amounts, self.out_ofs = array("d"), array("d")

    def append(self, amount: float, out_of: float) -> None:
        self.amounts.append(amount)
        self.out_ofs.append(out_of)

    def pool(self, repeats: Iterable[int]) -> Pool:
        return Pool((self.amounts[at], self.out_ofs[at]) for at in repeats if self.out_ofs[at])


def estimate(pool: Pool, bounds: Bounds = UNBOUNDED) -> Interval:
    """The interval is cut to `bounds`, unless a repeat shows that the figure can pass them."""
    if not (repeats := pool.total()):
        return Interval(None, None, None, 0)
    total = math.fsum(out_of * times for (_, out_of), times in pool.items())
    mean = math.fsum(amount * times for (amount, _), times in pool.items()) / total
    shifts = (
        times * _shift(amount, out_of, mean, total) ** 2 for (amount, out_of), times in pool.items()
    )
    ratios = [round(amount / out_of, 12) for amount, out_of in pool]
    least = bounds[0] if min(ratios) >= bounds[0] else -math.inf
    most = bounds[1] if max(ratios) <= bounds[1] else math.inf
    return _interval(mean, shifts, repeats, (least, most))


def difference(
    first: Series, second: Series, repeats: Iterable[int], bounds: Bounds = UNBOUNDED
) -> Interval:
    """`first` less `second`, over those of `repeats` in which both figures apply."""
    repeats = [at for at in repeats if first.out_ofs[at] and second.out_ofs[at]]
    if not repeats:
        return Interval(None, None, None, 0)

    def pooled(series: Series) -> tuple[float, Iterable[float]]:
        amounts, out_ofs = ([its[at] for at in repeats] for its in (series.amounts, series.out_ofs))
        total = math.fsum(out_ofs)
        mean = math.fsum(amounts) / total
        return mean, (_shift(*parts, mean, total) for parts in zip(amounts, out_ofs, strict=True))

    (one, its_shifts), (other, other_shifts) = pooled(first), pooled(second)
    shifts = ((a - b) ** 2 for a, b in zip(its_shifts, other_shifts, strict=True))
    bounds = bounds if bounds[0] <= one - other <= bounds[1] else UNBOUNDED
    return _interval(one - other, shifts, len(repeats), bounds).as_difference()


def _shift(amount: float, out_of: float, mean: float, total: float) -> float:
    """How far the figure falls when this repeat is left out."""
    return (amount - mean * out_of) / (total - out_of)


def _interval(
    mean: float, squared_shifts: Iterable[float], repeats: int, bounds: Bounds
) -> Interval:
    def within(value: float) -> float:
        return float(min(max(round(value, 12), bounds[0]), bounds[1])) + 0  # never -0.0

    if repeats == 1:
        return Interval(within(mean), None, None, 1)
    error = math.sqrt(math.fsum(squared_shifts) * (repeats - 1) / repeats)
    margin = critical_t(repeats - 1) * error
    return Interval(within(mean), within(mean - margin), within(mean + margin), repeats)
