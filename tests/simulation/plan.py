"""What a seed decides before its run starts."""

from attrs import frozen

from anthill.protocol.settings import Settings
from anthill.protocol.shapes import shape
from anthill.protocol.times import DAY, HOUR

CROWDED_EVERY = 50


@frozen
class Plan:
    settings: Settings
    agents: int
    starts_after: float  # the start of a Monday
    seconds: float
    rushes: list[float]  # when agents turn up, in seconds from the start
    fault_chance: float  # for each commit
    kindness: float  # the share of agents that always cooperate: many of them make for showdowns


def make_plan(seed, random):
    is_crowded = seed % CROWDED_EVERY == 0
    schedule = random.choice(["official", "blitz", "manual"])
    seconds = 9 * DAY if schedule == "official" else 12 * HOUR
    settings = {
        "schedule": schedule,
        "blitz_seconds": 4 * HOUR,
        "matches": {
            "per_tournament": random.choice([2, 3, 3, 4]),
            "turn_seconds": random.choice([900, 7200]),
            "flip_chance": random.choice([0, 0, 0.05, 0.3]),
            "admit_new_profiles": random.choice([None, True, True]),
        },
        "otr": {"solo_per_day": random.choice([1, 5]), "colony_per_day": random.choice([1, 3])},
        "prizes": {"cooldown_days": random.choice([0, 0.2, 7])},
        "limits": {"live_games": 20_000 if is_crowded else random.choice([8, 20_000, 20_000])},
    }
    rushes = [random.uniform(0, seconds) for _ in range(1 if is_crowded else 3)]
    # Some come just before a tournament ends, so that matches run over.
    period = DAY if schedule == "official" else 4 * HOUR
    rushes = [at if random.random() < 0.7 else (at // period + 1) * period - 900 for at in rushes]
    return Plan(
        settings=shape(settings, Settings),
        agents=random.randint(200, 300) if is_crowded else random.randint(4, 14),
        starts_after=random.randrange(7) * DAY,
        seconds=seconds,
        rushes=sorted(rushes),
        fault_chance=random.choice([0.002, 0.01, 0.02]) / (8 if is_crowded else 1),
        kindness=random.choice([0.3, 0.9]),
    )
