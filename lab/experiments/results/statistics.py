"""Means and 95% intervals over repeats, in constant memory.

The games of one repeat share their draws, and the turns of one game depend on each other. So the
repeat is the unit of observation, never the game or the turn.
"""

import math
from typing import NamedTuple

from attrs import define

from ....protocol.intervals import critical_t

Bounds = tuple[float, float]
SHARE: Bounds = (0, 1)
UNBOUNDED: Bounds = (-math.inf, math.inf)
# Where there is no effect, six differences have the same sign at most 3 times in 100, and five 6.
_FEWEST_THAT_AGREE = 6


class Interval(NamedTuple):
    """`mean` is `None` with no repeat, and the ends are `None` with fewer than two."""

    mean: float | None
    low: float | None
    high: float | None
    repeats: int

    def as_difference(self) -> "Interval":
        """A few repeats may all give the same difference by luck, which is then no finding."""
        is_luck = self.low == self.high and self.repeats < _FEWEST_THAT_AGREE
        return self._replace(low=None, high=None) if is_luck else self


@define
class Ratio:
    """The sum of the repeats' amounts, over the sum of what they are out of.

    The interval is Student's t with the ratio estimator's standard error. If every repeat is out
    of 1, that is the plain mean and its usual interval.
    """

    repeats: int = 0
    # The sums are of differences from the first ratio, which keeps the variance exact near zero.
    _first: float = 0
    _weight: float = 0
    _weight_squared: float = 0
    _excess: float = 0
    _excess_squared: float = 0
    _product: float = 0

    def add(self, amount: float, out_of: float = 1) -> None:
        if not self.repeats:
            self._first = amount / out_of
        excess = amount - self._first * out_of
        self.repeats += 1
        self._weight += out_of
        self._weight_squared += out_of * out_of
        self._excess += excess
        self._excess_squared += excess * excess
        self._product += excess * out_of

    def interval(self, bounds: Bounds = UNBOUNDED) -> Interval:
        """The interval is cut to `bounds`, the values that the figure can take."""
        count = self.repeats
        if not count:
            return Interval(None, None, None, 0)
        shift = self._excess / self._weight
        mean = _within(self._first + shift, bounds)
        if count == 1:
            return Interval(mean, None, None, 1)
        squares = self._excess_squared - 2 * shift * self._product + shift**2 * self._weight_squared
        error = math.sqrt(max(0, squares) * count / (count - 1)) / self._weight
        margin = critical_t(count - 1) * error
        return Interval(mean, _within(mean - margin, bounds), _within(mean + margin, bounds), count)


def _within(value: float, bounds: Bounds) -> float:
    return float(min(max(round(value, 12), bounds[0]), bounds[1]))
