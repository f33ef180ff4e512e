"""The figures of an experiment, as SVG files for a paper. The same results give the same bytes."""

import math
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import matplotlib
from attrs import frozen
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, PercentFormatter

from .plotting import (
    STYLE,
    WIDTH,
    as_svg,
    label_rows,
    look_of,
    middles,
    numbers,
    panel_grid,
    room_for,
    scale,
    shortened,
)
from .summary import Behaviour, Estimate, Pairing, Summary, grouped

E = TypeVar("E", bound=Estimate)
MOST_CONDITIONS, MOST_ENTRANTS, _MOST_TURNS = 8, 16, 50


@frozen
class Drawing:
    name: str
    caption: str
    svg: bytes


def draw(summary: Summary) -> list[Drawing]:
    """Each figure for which there are data."""
    conditions = list(grouped(summary.lines, lambda line: line.condition))[:MOST_CONDITIONS]
    entrants = list(grouped(summary.lines, lambda line: line.entrant))[:MOST_ENTRANTS]
    is_cut = any(
        line.condition not in conditions or line.entrant not in entrants for line in summary.lines
    )
    note = f" At most {MOST_CONDITIONS} conditions and {MOST_ENTRANTS} entrants." if is_cut else ""
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the reader's fonts draw the text
        return [
            Drawing(name, caption + note, as_svg(figure))
            for name, caption, figure in _Painter(summary, conditions, entrants).figures()
        ]


@frozen
class _Painter:
    summary: Summary
    conditions: list[str]
    entrants: list[str]

    def figures(self) -> Iterator[tuple[str, str, Figure]]:
        summary = self.summary
        if table := self._shown(summary.table):
            caption = "Each entrant's measures, with 95% intervals."
            yield "table", caption, self._dots(table, self._title, lambda row: row.condition)
        if pairs := self._shown(summary.pairs):
            caption = f"The {self._title(pairs[0])} of each row's entrant, against each column's."
            yield "pairs", caption, self._grids(pairs)
        behaviour = self._shown(summary.behaviour)
        by_turn = [row for row in behaviour if row.turn and row.turn <= _MOST_TURNS]
        for at, (name, turns) in enumerate(grouped(by_turn, lambda row: row.measure).items()):
            # A late turn that only one repeat reached has no interval, and would look the surest.
            turns = [row for row in turns if row.low is not None] or turns
            caption = f"{self._title(turns[0]).capitalize()} in each turn, with 95% intervals."
            suffix = "-" + re.sub(r"\W", "_", name) if at else ""
            yield f"by-turn{suffix}", caption, self._curves(turns)
        if outcomes := [row for row in behaviour if row.by == "outcome"]:
            caption = (
                f"{self._title(outcomes[0]).capitalize()} after each outcome of the turn before, "
                "with 95% intervals."
            )
            axis = self._title(outcomes[0])
            figure = self._dots(outcomes, _outcome, lambda row: row.condition, axis=axis)
            yield "after-outcome", caption, figure
        if differences := self._shown(summary.differences):
            contrasts = grouped(differences, lambda row: f"{row.condition}  \u2212  {row.baseline}")
            names = {id(row): name for name, rows in contrasts.items() for row in rows}
            shown = [row for rows in list(contrasts.values())[:MOST_CONDITIONS] for row in rows]
            caption = (
                "Differences between conditions, paired by repeat, with 95% intervals. "
                "Shares differ by percentage points."
            )
            figure = self._dots(shown, self._title, lambda row: names[id(row)], has_zero=True)
            yield "differences", caption, figure

    def _shown(self, rows: Sequence[E]) -> list[E]:
        return [
            row
            for row in rows
            if row.mean is not None
            and row.condition in self.conditions
            and row.entrant in self.entrants
        ]

    def _title(self, row: Estimate) -> str:
        return self.summary.measures[row.measure].title

    def _dots(
        self,
        rows: list[E],
        panel_of: Callable[[E], str],
        series_of: Callable[[E], str],
        has_zero: bool = False,
        axis: str = "",
    ) -> Figure:
        """A panel for each measure, a row for each entrant, and a colour for each series."""
        panels, series = grouped(rows, panel_of), list(grouped(rows, series_of))
        names = list(map(shortened, self.entrants))
        height = len(names) * (0.1 + 0.085 * len(series)) + 0.1
        legend = series if len(series) > 1 or has_zero else []
        across = math.ceil(len(panels) / math.ceil(len(panels) / 4))
        below = 0.45 if axis else 0.3
        figure, axes = panel_grid(list(panels), across, height, room_for(names), below, legend)
        for at, (plot, own) in enumerate(zip(axes, panels.values(), strict=True)):
            for name, dots in grouped(own, series_of).items():
                index = series.index(name)
                shift = 0.7 * ((index + 0.5) / len(series) - 0.5)
                places = [self.entrants.index(row.entrant) + shift for row in dots]
                means, lows, highs = numbers(dots)
                plot.hlines(places, lows, highs, color=look_of(index)["color"])
                plot.plot(means, places, linestyle="", clip_on=False, **look_of(index))
            plot.set(ylim=(len(names) - 0.5, -0.5), xlabel=shortened(axis))
            label_rows(plot, range(len(names)), names if at % across == 0 else [])
            between = [row + 0.5 for row in range(len(names) - 1)]
            plot.hlines(
                between, 0, 1, "#e4e4e4", linewidth=0.5, transform=plot.get_yaxis_transform()
            )
            scale(plot, self.summary.measures[own[0].measure], has_zero)
        return figure

    def _grids(self, rows: list[Pairing]) -> Figure:
        others = list(grouped(rows, lambda row: row.opponent))
        opponents = [name for name in self.entrants if name in others]
        opponents = (opponents + sorted(set(others) - set(opponents)))[:MOST_ENTRANTS]
        panels = grouped([r for r in rows if r.opponent in opponents], lambda row: row.condition)
        names, columns = list(map(shortened, self.entrants)), list(map(shortened, opponents))
        across = min(len(panels), 2 if len(columns) <= 7 else 1)
        height, below = 0.28 * len(names), 0.05 + 0.55 * room_for(columns)
        left = max(room_for(names), 0.8 * room_for(columns[:1]))
        width = min(WIDTH, left + 0.2 + across * max(2.2, 0.6 * len(columns)))
        titles = [f"{name}\n{self._title(rows[0])}".strip() for name in self._headings(panels)]
        figure, axes = panel_grid(titles, across, height, left, below, [], width)
        means = numbers(rows)[0]
        least, span = min(means), max(means) - min(means) or 1
        shade = matplotlib.colormaps["Blues"]
        for at, (plot, own) in enumerate(zip(axes, panels.values(), strict=True)):
            cells = [[math.nan] * len(columns) for _ in names]
            for row, mean in zip(own, numbers(own)[0], strict=True):
                x, y = opponents.index(row.opponent), self.entrants.index(row.entrant)
                cells[y][x] = depth = 0.08 + 0.82 * (mean - least) / span
                ink = "white" if depth > 0.6 else "black"
                plot.text(x + 0.5, y + 0.5, f"{mean:z.2f}", ha="center", va="center", color=ink)
            plot.pcolormesh(cells, cmap=shade, vmin=0, vmax=1, edgecolors="white", linewidth=1)
            plot.set_ylim(len(names), 0)
            plot.set_xticks(middles(columns), columns, rotation=35, ha="right")
            label_rows(plot, middles(names), names if at % across == 0 else [])
            plot.tick_params(length=0)
            plot.set_frame_on(False)
        return figure

    def _curves(self, rows: list[Behaviour]) -> Figure:
        """A panel for each condition and role."""
        several, has_roles = len(self.conditions) > 1, any(row.role for row in rows)
        panels = grouped(
            (row for row in rows if bool(row.role) == has_roles),
            lambda row: "\n".join(
                filter(None, [row.condition if several else None, row.role and f"as {row.role}"])
            ),
        )
        means, across = numbers(rows)[0], min(len(panels), 2)
        least, most = min(0, *means), max(1, *means)
        margin = 0.04 * (most - least)
        figure, axes = panel_grid(list(panels), across, 1.8, 0.65, 0.45, self.entrants)
        for at, (plot, own) in enumerate(zip(axes, panels.values(), strict=True)):
            for name, curve in grouped(own, lambda row: row.entrant).items():
                look, turns = look_of(self.entrants.index(name)), [row.turn or 0 for row in curve]
                means, lows, highs = numbers(curve)
                plot.fill_between(turns, lows, highs, color=look["color"], alpha=0.12, linewidth=0)
                plot.plot(turns, means, **look)
            plot.set(xlabel="turn", ylim=(least - margin, most + margin))
            plot.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
            is_first = at % across == 0
            plot.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
            plot.yaxis.set_major_formatter(PercentFormatter(1, 0) if is_first else NullFormatter())
            plot.set_ylabel(self._title(own[0]) if is_first else "")
        return figure

    def _headings(self, panels: dict[str, Any]) -> list[str]:
        return list(panels) if len(self.conditions) > 1 else [""]


def _outcome(row: Behaviour) -> str:
    return f"own: {row.own_move}\nother: {row.opponent_move}"
