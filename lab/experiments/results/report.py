"""`report.html`: one file with the tables, the figures and a viewer for the models' games."""

import base64
import hashlib
from collections.abc import Callable, Iterable
from itertools import starmap
from pathlib import Path
from typing import Any, TypeVar

from jinja2 import Environment, FileSystemLoader

from ....protocol.engine.moves import move_text
from ...sheets import replacing
from ..planning.conditions import Experiment
from .summary import Estimate, Summary, grouped
from .viewer import MARKS, Viewer, moves_in_words, read_reply, reasoning_in

E = TypeVar("E", bound=Estimate)
DATA = Path(__file__).parent / "data"
_MOST_COMPARISONS = 3000
NO_FIGURES = "Figures need matplotlib. In the project's folder, run: pip install '.[lab]'"


def write_report(
    folder: Path,
    experiment: Experiment,
    summary: Summary,
    drawings: dict[str, tuple[str, bytes]] | None,
    viewer: Viewer,
    provenance: dict[str, Any],
) -> None:
    script = (DATA / "report.js").read_text(encoding="utf-8")
    titles = dict.fromkeys(condition.rules.title for condition in experiment.conditions)
    page = _environment().get_template("report.html")
    parts = page.generate(
        title=" and ".join(titles),
        summary=summary,
        conditions=grouped(summary.lines, lambda line: line.condition),
        tabled={estimate.measure for estimate in summary.table},
        has_models=any(line.replies or line.tokens for line in summary.lines),
        aims=_aims(experiment),
        turn_templates=_turn_templates(experiment),
        roles=_nested(
            summary.roles,
            lambda row: row.condition,
            lambda row: row.measure,
            lambda row: f"{row.entrant} as {row.role}",
        ),
        comparisons=_nested(
            summary.comparisons[:_MOST_COMPARISONS],
            lambda row: row.condition,
            lambda row: row.measure,
            lambda row: f"{row.entrant} minus {row.rival}",
        ),
        has_more_comparisons=len(summary.comparisons) > _MOST_COMPARISONS,
        marks=MARKS,
        pairs=_nested(summary.pairs, lambda row: row.condition, lambda row: row.opponent),
        differences=_nested(
            summary.differences, lambda row: (row.condition, row.baseline), lambda row: row.measure
        ),
        drawings=drawings or {},
        no_figures=NO_FIGURES if drawings is None else None,
        viewer=viewer,
        provenance=provenance,
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
    )
    with replacing(folder / "report.html") as file:
        file.writelines(parts)


def _aims(experiment: Experiment) -> list[tuple[str, tuple[str, ...]]]:
    """What the models were told to aim for, each with whom it was told to and where."""
    told: dict[tuple[str, ...], dict[str, list[str]]] = {}
    for condition in experiment.conditions:
        for who in condition.contestants:
            if who.prompt:
                aims = tuple(who.prompt.aims(condition.rules, condition.settings))
                told.setdefault(aims, {}).setdefault(who.name, []).append(condition.name)

    def whom(name: str, conditions: list[str]) -> str:
        is_everywhere = len(conditions) == len(experiment.conditions)
        return name if is_everywhere else f"{name} ({'; '.join(conditions)})"

    return [(", ".join(starmap(whom, models.items())), aims) for aims, models in told.items()]


def _turn_templates(experiment: Experiment) -> list[str]:
    seated = (who for condition in experiment.conditions for who in condition.contestants)
    return sorted({who.entrant.turn for who in seated if who.entrant.turn})


def _nested(
    rows: Iterable[E],
    table_of: Callable[[E], object],
    column_of: Callable[[E], str],
    line_of: Callable[[E], str] = lambda row: row.entrant,
) -> dict[object, dict[str, dict[str, E]]]:
    """By table, line and column."""
    tables: dict[object, dict[str, dict[str, E]]] = {}
    for row in rows:
        tables.setdefault(table_of(row), {}).setdefault(line_of(row), {})[column_of(row)] = row
    return tables


def _environment() -> Environment:
    environment = Environment(loader=FileSystemLoader(DATA), autoescape=True)
    filters: dict[str, Callable[..., object]] = {
        "base64": _base64,
        "counted": counted,
        "grouped_digits": "{:,}".format,
        "read_reply": read_reply,
        "reasoning": reasoning_in,
        "move": move_text,
        "moves": moves_in_words,
        "all_keys": _all_keys,
    }
    environment.filters.update(filters)
    return environment


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _all_keys(tables: Iterable[dict[str, Any]]) -> list[str]:
    return list({key: None for table in tables for key in table})


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
