import math
import random

import pytest

from anthill.lab.studies.reports.statistics import mean_difference, rate_difference, repeats_needed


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
    pairs = [([size, size + 2] * 15, [size + 10, size + 12] * 15) for size in (10, 9000)]
    difference = mean_difference(pairs)
    reach = 1.9806 * math.sqrt(1 / 29)  # t with 116 degrees of freedom
    assert (difference.estimate, difference.high) == pytest.approx((-10, -10 + reach), 1e-4)


def test_single_runs_are_paired_across_tasks():
    pairs = [([100 + task + task % 2 * 2], [100 + task]) for task in range(30)]
    assert mean_difference(pairs).high == pytest.approx(1 + 2.045 * math.sqrt(1 / 29), 1e-3)


@pytest.mark.parametrize(("sizes", "repeats"), [([1], 1), ([1, 1, 1], 5), ([1, 1, 100], 10)])
def test_a_cost_has_no_interval_where_too_few_runs_decide_it(sizes, repeats):
    difference = mean_difference([([size + 1] * repeats, [size] * repeats) for size in sizes])
    assert (difference.estimate, difference.low, difference.high) == (1, None, None)


@pytest.mark.parametrize(("tasks", "repeats"), [(1, 30), (6, 5), (40, 1)])
def test_the_interval_covers_the_truth_when_a_tenth_of_runs_cost_ten_times_as_much(tasks, repeats):
    dice = random.Random(1)

    def costs(dear):
        return [dice.uniform(60, 140) * (10 if dice.random() < dear else 1) for _ in range(repeats)]

    studies = [mean_difference([(costs(0.1), costs(0)) for _ in range(tasks)]) for _ in range(300)]
    assert sum(each.low <= 90 <= each.high for each in studies) >= 270


def test_the_estimate_of_repeats_is_just_enough_when_all_pass():
    def low(repeats):
        return rate_difference([(runs(repeats, repeats),) * 2] * 3).low

    needed = repeats_needed(tasks=3, margin=0.1, pass_rate=1)
    assert low(needed - 1) < -0.1 <= low(needed)
    assert repeats_needed(tasks=3, margin=0.1, pass_rate=0.8) > needed
