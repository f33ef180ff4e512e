"""95% confidence intervals, for the public tables, local tournaments and skill studies."""

import math
from bisect import bisect_left
from functools import cache
from itertools import accumulate
from statistics import NormalDist

CRITICAL_Z = NormalDist().inv_cdf(0.975)


def wilson_interval(hits: int, trials: int) -> tuple[float, float]:
    """Wilson's score interval of a proportion."""
    z = CRITICAL_Z
    centre, width = hits + z**2 / 2, trials + z**2
    spread = z * math.sqrt(hits * (trials - hits) / trials + z**2 / 4)
    return max(0.0, (centre - spread) / width), min(1.0, (centre + spread) / width)


@cache
def critical_t(degrees: int, steps: int = 50_000) -> float:
    """Student's t for a 95% interval, by numerical integration.

    With t = √degrees · tan θ, the density of θ is proportional to (cos θ) ** (degrees - 1).
    """
    if degrees >= 30:  # from here on, Fisher's series is both closer and quicker
        z = CRITICAL_Z
        return z + (z**3 + z) / (4 * degrees) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * degrees**2)
    step = math.pi / 2 / steps
    areas = list(accumulate(math.cos((at + 0.5) * step) ** (degrees - 1) for at in range(steps)))
    return math.sqrt(degrees) * math.tan((bisect_left(areas, 0.95 * areas[-1]) + 0.5) * step)
