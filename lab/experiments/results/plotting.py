"""The look of the figures, and how their panels are laid out."""

import io
import math
import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from .measures import Measure
from .summary import Estimate

# Okabe and Ito's, which readers with any kind of colour blindness can tell apart.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
_MARKERS = "osD^vPX"
STYLE: Any = {
    "svg.hashsalt": "anthill",
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    "legend.frameon": False,
}
# In inches. Sizes are worked out here, since matplotlib's own layout draws each figure twice.
WIDTH, _LETTER, _LINE = 7.0, 0.068, 0.16


def panel_grid(
    titles: list[str],
    across: int,
    height: float,
    left: float,
    below: float,
    legend: list[str],
    width: float = WIDTH,
) -> tuple[Figure, list[Axes]]:
    """A grid of panels, each `height` tall with `below` under it, above a legend."""
    gap = 0.4
    wide = (width - left - 0.2 - gap * (across - 1)) / across
    wrapped = [_wrapped(title, int((wide + gap) / _LETTER)) for title in titles]
    above = 0.12 + _LINE * max(len(title.splitlines()) for title in wrapped)
    labels = [shortened(label, int(width / _LETTER) - 8) for label in legend]
    columns = max(1, int(width / (room_for(labels) + 0.5))) if labels else 1
    step, rows = above + height + below, math.ceil(len(titles) / across)
    tall = step * rows + (_LINE + 0.02) * math.ceil(len(labels) / columns) + 0.1
    figure = Figure(figsize=(width, tall))
    axes: list[Axes] = []
    for at, title in enumerate(wrapped):
        row, column = divmod(at, across)
        x, y = left + column * (wide + gap), tall - step * (row + 1) + below
        axes.append(figure.add_axes((x / width, y / tall, wide / width, height / tall)))
        axes[-1].set_title(title)
    if labels:
        keys = [Line2D([], [], **look_of(index)) for index in range(len(labels))]
        figure.legend(keys, labels, loc="lower center", ncols=columns, borderaxespad=0.2)
    return figure, axes


def _wrapped(title: str, letters: int) -> str:
    lines = (shortened(line, 3 * letters) for line in title.split("\n")[:2])
    return "\n".join(textwrap.fill(line, letters) for line in lines)


def label_rows(plot: Axes, places: Sequence[float], names: list[str]) -> None:
    plot.set_yticks(places[: len(names)], names)


def scale(plot: Axes, measure: Measure, has_zero: bool) -> None:
    ticks = MaxNLocator(3, steps=[1, 2, 5, 10])
    plot.xaxis.set_major_locator(ticks)
    if has_zero or measure.is_difference:
        plot.axvline(0, color="#666666", linewidth=0.6, zorder=0)
        reach = max(*map(abs, plot.dataLim.intervalx), 0.05) * 1.1
        plot.set_xlim(-reach, reach)
        far = max(tick for tick in ticks.tick_values(0, reach) if tick <= reach)
        plot.set_xticks([-far, 0, far])  # more would run into each other
    elif measure.is_share:
        least, most = plot.dataLim.intervalx
        plot.set_xlim(min(least, 0) - 0.05, max(most, 1) + 0.05)
    if measure.is_share:
        plot.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def numbers(rows: Sequence[Estimate]) -> tuple[list[float], list[float], list[float]]:
    def number(value: float | None) -> float:
        return math.nan if value is None else value

    means, lows = [number(row.mean) for row in rows], [number(row.low) for row in rows]
    return means, lows, [number(row.high) for row in rows]


def look_of(index: int) -> dict[str, Any]:
    return {"color": _COLOURS[index % len(_COLOURS)], "marker": _MARKERS[index % len(_MARKERS)]}


def shortened(name: str, most: int = 28) -> str:
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


def room_for(labels: list[str]) -> float:
    return 0.2 + _LETTER * max(map(len, labels))


def middles(cells: list[str]) -> list[float]:
    return [at + 0.5 for at in range(len(cells))]


def as_svg(figure: Figure) -> bytes:
    file = io.BytesIO()
    FigureCanvasSVG(figure).print_svg(file, metadata={"Date": None})
    return file.getvalue()
