"""Differences between two arms, paired by task, with 95% intervals that hold in small studies.

Every task weighs the same. The intervals speak of these tasks, not of tasks in general.
"""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist, fmean, variance

from attrs import frozen

from ...protocol.intervals import CRITICAL_Z, critical_t

Pair = tuple[Sequence[float], Sequence[float]]  # one task's values: the arm's, then the baseline's


@frozen
class Difference:
    """The arm less the baseline. With too few runs to show any spread, there is no interval."""

    estimate: float
    low: float | None = None
    high: float | None = None


def rate_difference(pairs: Sequence[Pair]) -> Difference:
    """For values of 0 and 1: Miettinen and Nurminen's score interval, with tasks as strata.

    It takes the variance under each difference that it tests, rather than the one observed, so
    five passes of five do not look like certainty.
    """
    estimate = _mean_difference(pairs)
    tasks = [(fmean(arm), len(arm), fmean(base), len(base)) for arm, base in pairs]

    def plausible(difference: float) -> bool:
        spread = sum(_variance_given(difference, *task) for task in tasks) / len(tasks) ** 2
        return (estimate - difference) ** 2 <= CRITICAL_Z**2 * spread

    return Difference(estimate, _edge(plausible, estimate, -1), _edge(plausible, estimate, 1))


def mean_difference(pairs: Sequence[Pair]) -> Difference:
    """Welch's interval over the repeats, or the paired t interval if a task has no repeats."""
    estimate = _mean_difference(pairs)
    samples = [sample for pair in pairs for sample in pair]
    if all(len(sample) > 1 for sample in samples):
        parts = [(variance(each) / len(each) / len(pairs) ** 2, len(each) - 1) for each in samples]
    elif len(pairs) > 1:
        differences = [fmean(arm) - fmean(base) for arm, base in pairs]
        parts = [(variance(differences) / len(pairs), len(pairs) - 1)]
    else:
        return Difference(estimate)
    spread = sum(part for part, _ in parts)
    freedom = spread**2 / sum(part**2 / count for part, count in parts) if spread else 1
    # Rounding the degrees of freedom down errs on the wide side.
    reach = critical_t(int(freedom + 1e-9)) * math.sqrt(spread)
    return Difference(estimate, estimate - reach, estimate + reach)


def repeats_needed(tasks: int, margin: float, pass_rate: float) -> int:
    """About how many repeats let an equal arm be shown `as_good`, four times in five."""
    luck = NormalDist().inv_cdf(0.8) * math.sqrt(2 * pass_rate * (1 - pass_rate))

    def enough(repeats: int) -> bool:
        spread = _variance_given(-margin, pass_rate, repeats, pass_rate, repeats)
        return CRITICAL_Z * math.sqrt(spread / tasks) + luck / math.sqrt(repeats * tasks) <= margin

    repeats = 1
    while not enough(repeats):
        repeats += 1 + repeats // 200
    return repeats


def _mean_difference(pairs: Sequence[Pair]) -> float:
    return fmean(fmean(arm) - fmean(base) for arm, base in pairs)


def _variance_given(
    difference: float, arm_rate: float, arm_runs: int, base_rate: float, base_runs: int
) -> float:
    """The variance of one task's difference, at the likeliest true rates that differ by so much."""

    def slope(observed: float, runs: int, rate: float) -> float:
        return runs * (observed - rate) / max(rate * (1 - rate), 1e-300)

    def likelihood_rises(base: float) -> bool:
        return slope(arm_rate, arm_runs, base + difference) + slope(base_rate, base_runs, base) > 0

    base = _edge(likelihood_rises, max(0, -difference), min(1, 1 - difference))
    arm, runs = base + difference, arm_runs + base_runs
    return (arm * (1 - arm) / arm_runs + base * (1 - base) / base_runs) * runs / (runs - 1)


def _edge(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Where `holds` stops being true, on the way from `inside` to `outside`."""
    for _ in range(24):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return (inside + outside) / 2
