"""What the command line asks of each part."""

import sys
from collections import defaultdict

from attrs import frozen

from tests.bench.contenders import CONTENDERS
from tests.bench.report import Samples


@frozen
class Plan:
    contenders: tuple[str, ...] = ()
    rounds: int | None = None
    is_quick: bool = False
    rows: tuple[str, ...] = ()  # of `ways`

    def size(self, full, quick):
        return quick if self.is_quick else full

    def repeat(self, measure, cases, rounds):
        """Each case's figures, by name. The cases take turns, so a slow minute falls on all."""
        figures = {case: defaultdict(Samples) for case in cases}
        for number in range(1, (self.rounds or self.size(rounds, 1)) + 1):
            for case in cases:
                measured = measure(case)
                for name, value in measured.items():
                    figures[case][name].append(value)
                shown = ", ".join(f"{name} {value:.5g}" for name, value in measured.items())
                print(f"round {number}, {case}: {shown}", file=sys.stderr)
        return figures

    def compare(self, measure, names, rounds):
        """`repeat`, for those of these contenders that were asked for."""
        chosen = [name for name in names if name in (self.contenders or names)]
        return self.repeat(lambda name: measure(CONTENDERS[name], self), chosen, rounds)
