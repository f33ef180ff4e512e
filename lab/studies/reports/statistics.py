"""Differences between two arms, paired by task, with 95% intervals that hold in small studies.

Every task weighs the same. The intervals speak of these tasks, not of tasks in general.
"""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist, fmean, median_low, variance

from attrs import frozen

from ....protocol.intervals import CRITICAL_Z, critical_t

Pair = tuple[Sequence[float], Sequence[float]]  # one task's values: the arm's, then the baseline's
# If a tenth of an arm's runs cost far more than the rest, 28 runs include none of them one time in
# 20. With fewer runs, a 95% interval would miss them too often.
FEWEST_RUNS = 28


@frozen
class Difference:
    """The arm less the baseline. With too few runs, a cost has no interval."""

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
    """For costs: Welch's interval over the repeats, or the paired t interval if a task has none.

    Costs have a long tail, so the interval reaches further on that side, by Hall's correction.
    """
    estimate, weight = _mean_difference(pairs), 1 / len(pairs)
    if _effective_runs(pairs) < FEWEST_RUNS:
        return Difference(estimate)
    # The estimate is the sum of these samples' means.
    samples = [[weight * value for value in arm] for arm, _ in pairs]
    samples += [[-weight * value for value in base] for _, base in pairs]
    if any(len(each) == 1 for each in samples):
        samples = [[fmean(arm) - fmean(base) for arm, base in pairs]]
    parts = [(variance(each) / len(each), len(each) - 1) for each in samples]
    if not (spread := sum(part for part, _ in parts)):
        return Difference(estimate, estimate, estimate)
    freedom = spread**2 / sum(part**2 / count for part, count in parts)
    # Rounding the degrees of freedom down errs on the wide side.
    critical, error = critical_t(int(freedom + 1e-9)), math.sqrt(spread)
    skew = sum(map(_third_cumulant_of_mean, samples)) / error**3
    below = max(critical, _hall_quantile(critical, skew))
    above = max(critical, -_hall_quantile(-critical, skew))
    return Difference(estimate, estimate - below * error, estimate + above * error)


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


def _effective_runs(pairs: Sequence[Pair]) -> float:
    """The runs of an arm, counted as Kish does: they count for less if a few tasks cost most."""
    runs = [min(len(arm), len(base)) for arm, base in pairs]
    # A median, so that whether there is an interval does not depend on one costly run.
    sizes = [median_low([*arm, *base]) for arm, base in pairs]
    spread = sum(size**2 / count for size, count in zip(sizes, runs, strict=True))
    return round(sum(sizes) ** 2 / spread, 6) if spread else sum(runs)


def _third_cumulant_of_mean(sample: Sequence[float]) -> float:
    count, mean = len(sample), fmean(sample)
    cubes = sum((value - mean) ** 3 for value in sample)
    return cubes / (count * (count - 1) * (count - 2)) if count > 2 else 0


def _hall_quantile(quantile: float, skew: float) -> float:
    """Where t's `quantile` lies for an estimate with this skewness (Hall, 1992)."""
    if abs(skew) < 1e-6:
        return quantile
    return 3 / skew * (math.cbrt(1 + skew * (quantile - skew / 6)) - 1)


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
