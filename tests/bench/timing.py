"""Wall-clock times, in milliseconds."""

import statistics
import time


def milliseconds(action):
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def median_milliseconds(action, times=9):
    return statistics.median(milliseconds(action) for _ in range(times))
