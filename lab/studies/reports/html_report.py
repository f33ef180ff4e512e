"""Writes a study's report as one HTML file that needs nothing else, and as JSON."""

import json
from collections.abc import Callable
from pathlib import Path

import jinja2
from attrs import asdict

from .report import Report
from .statistics import Difference

_TITLES = {
    "pass_rate": "Pass rate",
    "tokens": "Tokens",
    "turns": "Turns",
    "seconds": "Seconds",
    "usd": "US dollars",
}
_DECIMALS = {"pass_rate": 0, "tokens": 0, "turns": 1, "seconds": 1, "usd": 4}
_TEMPLATE = Path(__file__).parent / "data/report.html"


def write_report(report: Report, out: Path) -> Path:
    """Returns the page's path."""
    (out / "report.json").write_text(json.dumps(asdict(report), indent=1) + "\n")
    jinja = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    html = jinja.from_string(_TEMPLATE.read_text(encoding="utf-8")).render(
        report=report,
        measures=measures(report),
        amount=amount,
        change=change,
        interval=interval,
        axis=_axis,
    )
    page = out / "report.html"
    page.write_text(html, encoding="utf-8", errors="replace")
    return page


def measures(report: Report) -> dict[str, str]:
    """The title of each. The price is left out where it is unknown."""
    priced = any("usd" in arm.means for arm in report.arms)
    return {name: title for name, title in _TITLES.items() if priced or name != "usd"}


def amount(value: float | None, measure: str) -> str:
    if value is None:
        return "n/a"
    return f"{value:.0%}" if measure == "pass_rate" else f"{value:,.{_DECIMALS[measure]}f}"


def change(value: float, measure: str) -> str:
    """A change in pass rate is in points. Near zero its sign matters, so it gets a decimal."""
    if measure == "pass_rate":
        return f"{value * 100:+.1f}" if 1e-9 < abs(value) < 0.01 else f"{value * 100:+z.0f}"
    return f"{value:+z,.{_DECIMALS[measure]}f}"


def interval(difference: Difference, measure: str) -> str:
    if difference.low is None or difference.high is None:
        return "(no interval)"
    return f"({change(difference.low, measure)} to {change(difference.high, measure)})"


def _axis(report: Report, measure: str) -> Callable[[float], str]:
    """Where a difference lies across a chart, which has zero in the middle."""
    differences = [arm.differences[measure] for arm in report.arms if measure in arm.differences]
    ends = [abs(end or 0) for each in differences for end in (each.estimate, each.low, each.high)]
    reach = max(
        *ends, report.margin if measure == "pass_rate" else 0, 10 ** -_DECIMALS[measure] / 10
    )
    return lambda value: f"{50 + 46 * value / reach:.2f}%"
