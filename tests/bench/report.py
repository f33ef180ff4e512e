"""Markdown tables of medians, and verdicts against the targets."""

import statistics

from attrs import frozen
from tabulate import tabulate

from tests.bench.contenders import CONTENDERS, OURS


def number(value):
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


class Samples(list):
    @property
    def median(self):
        return statistics.median(self)

    def __str__(self):
        spread = f" ({number(min(self))} to {number(max(self))})" if len(self) > 1 else ""
        return number(self.median) + spread


@frozen
class Target:
    """With neither bound, the figure is only reported. To fall short of `aim` is no miss."""

    what: str
    value: float
    least: float | None = None
    most: float | None = None
    aim: float | None = None

    @property
    def is_met(self):
        return (self.least or self.value) <= self.value <= (self.most or self.value)

    def cells(self):
        if self.least is self.most is None:
            return self.what, number(self.value), "", ""
        bound = f"at least {number(self.least)}" if self.least else f"at most {number(self.most)}"
        verdict = "met" if self.is_met else "**missed**"
        if self.aim is not None:
            bound += f", aim {number(self.aim)}"
            reaches_aim = self.value >= self.aim if self.least else self.value <= self.aim
            verdict += ", and the aim too" if reaches_aim else ", short of the aim"
        return self.what, number(self.value), bound, verdict


def heading(title, method):
    print(f"\n## {title}\n\n{method}", flush=True)


def table(headers, rows):
    if rows := [list(map(str, row)) for row in rows]:
        print(f"\n{tabulate(rows, headers, 'github', disable_numparse=True)}", flush=True)


def contenders_table(figures, columns):
    """`columns` gives the header of each figure to show."""
    rows = [[CONTENDERS[name].title, *map(own.get, columns)] for name, own in figures.items()]
    table(["server", *columns.values()], rows)


def cases_table(figures, unit):
    """A column for each size, and a row for each figure."""
    names = next(iter(figures.values()))
    rows = [[name, *(own[name] for own in figures.values())] for name in names]
    table(["what", *(f"{size:,} {unit}" for size in figures)], rows)


def against(figures, peer, figure, what, ours=OURS, **bounds):
    """Our median over the peer's, as a list of one target, or of none if either did not run."""
    if not {ours, peer} <= figures.keys():
        return []
    ratio = figures[ours][figure].median / figures[peer][figure].median
    titles = f"{CONTENDERS[ours].title} ÷ {CONTENDERS[peer].title}"
    return [Target(f"{what}, {titles}", ratio, **bounds)]


def verdicts(targets):
    """Prints them, and returns whether all were met."""
    table(["what", "measured", "target", "verdict"], [target.cells() for target in targets])
    return all(target.is_met for target in targets)
