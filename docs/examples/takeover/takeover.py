"""Which strategies take over a population, as the next turn becomes more likely?

A strategy's share grows while it scores more than the population does on average. The scores come
from `pairs`, and Nashpy follows these replicator dynamics.
"""

import nashpy
import numpy

from anthill.lab import run_experiment

NAMES = ["always-betray", "always-cooperate", "grim", "tit-for-tat"]

tables = run_experiment(
    {
        "repeats": 100,
        "flip_chance": 0,
        "self_play": True,
        "vary": {"continue_chance": [0.3, 0.9]},
        "entrants": [{"name": name, "strategy": name} for name in NAMES],
    },
    out="takeover-results",
    turns=False,
)
points = {(row["condition"], row["entrant"], row["opponent"]): row["mean"] for row in tables.pairs}

for condition in [row["condition"] for row in tables.conditions]:
    payoffs = numpy.array([[points[condition, own, other] for other in NAMES] for own in NAMES])
    # All four start with the same share.
    shares = nashpy.Game(payoffs).replicator_dynamics(timepoints=numpy.linspace(0, 200, 1000))[-1]
    told = (
        f"{name} {share:.0%}" for name, share in zip(NAMES, shares, strict=True) if share > 0.01
    )
    print(f"{condition}: {', '.join(told)}")
