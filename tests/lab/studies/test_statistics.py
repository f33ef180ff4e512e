import math
import random

import pytest

from anthill.lab.studies.statistics import mean_difference, rate_difference, repeats_needed


def runs(passes, of):
    return [1] * passes + [0] * (of - passes)


@pytest.mark.parametrize(
    ("arm", "base", "low", "high"),
    [
        (runs(56, 70), runs(48, 80), 0.0528, 0.3382),
        (runs(9, 10), runs(3, 10), 0.1700, 0.8406),
    ],
)
def test_one_task_gives_the_miettinen_nurminen_interval(arm, base, low, high):
    difference = rate_difference([(arm, base)])
    assert (difference.low, difference.high) == pytest.approx((low, high), abs=1e-4)


def test_five_passes_of_five_are_not_certainty():
    difference = rate_difference([(runs(5, 5), runs(5, 5))])
    assert difference.estimate == 0
    assert (difference.low, difference.high) == pytest.approx((-0.46, 0.46), abs=0.01)


def test_the_interval_for_one_task_of_five_runs_covers_the_truth():
    intervals = {
        (a, b): rate_difference([(runs(a, 5), runs(b, 5))]) for a in range(6) for b in range(6)
    }

    def chance(passes, rate):
        return math.comb(5, passes) * rate**passes * (1 - rate) ** (5 - passes)

    rates = [0.05, 0.2, 0.5, 0.8, 0.95]
    coverage = [
        sum(
            chance(a, arm) * chance(b, base)
            for (a, b), interval in intervals.items()
            if interval.low <= arm - base <= interval.high
        )
        for arm in rates
        for base in rates
    ]
    assert min(coverage) > 0.91 and sum(coverage) / len(coverage) > 0.95


@pytest.mark.parametrize("repeats", [1, 5])
def test_the_interval_covers_the_truth_when_tasks_differ(repeats):
    tasks = [(0.95, 0.95), (0.1, 0.3), (0.5, 0.9), (0.6, 0.5)]
    truth, dice = sum(arm - base for arm, base in tasks) / len(tasks), random.Random(1)

    def sample(rate):
        return [dice.random() < rate for _ in range(repeats)]

    studies = [rate_difference([(sample(a), sample(b)) for a, b in tasks]) for _ in range(200)]
    assert sum(each.low <= truth <= each.high for each in studies) >= 186


def test_pairing_keeps_the_size_of_a_task_out_of_the_difference():
    difference = mean_difference([([10, 12], [20, 22]), ([9000, 9002], [9010, 9012])])
    assert (difference.estimate, difference.high) == pytest.approx((-10, -10 + 2.776), 1e-3)


def test_single_runs_are_paired_across_tasks_and_one_alone_has_no_interval():
    assert mean_difference([([1], [0]), ([103], [100])]).high == pytest.approx(2 + 12.706, 1e-3)
    assert mean_difference([([1], [0])]).low is None


def test_the_estimate_of_repeats_is_just_enough_when_all_pass():
    def low(repeats):
        return rate_difference([(runs(repeats, repeats),) * 2] * 3).low

    needed = repeats_needed(tasks=3, margin=0.1, pass_rate=1)
    assert low(needed - 1) < -0.1 <= low(needed)
    assert repeats_needed(tasks=3, margin=0.1, pass_rate=0.8) > needed
