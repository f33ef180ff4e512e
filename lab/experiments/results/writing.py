"""Turns the games that an experiment has played into its files. One game is in memory at a time."""

from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from attrs import frozen
from msgspec import json

from ...sheets import open_columns, open_sheet, replacing
from ..database import Results
from ..planning.conditions import Experiment
from ..planning.provenance import provenance_of
from ..planning.schedule import schedule
from .report import write_report
from .rows import GAME_COLUMNS, TURN_COLUMNS, add_game
from .summary import (
    Behaviour,
    Comparison,
    Estimate,
    InRole,
    PairedDifference,
    Pairing,
    Summary,
    grouped,
)
from .tally import Summarizer
from .viewer import Viewer

_FIGURES = ("table", "pairs", "by-turn", "by-turn-*", "after-outcome", "differences")


@frozen
class _Varied:
    condition: str
    key: str
    label: str
    value: Any


def can_draw() -> bool:
    return find_spec("matplotlib") is not None


def write_results(
    experiment: Experiment, results: Results, folder: Path, with_turns: bool = True
) -> Summary:
    """Replaces every file, and removes those that this plan does not make."""
    viewer, releases = Viewer(), set[str]()
    summary = _write_games(experiment, results, folder, with_turns, viewer, releases)
    varied = [
        _Varied(condition.name, key, label, condition.cell.values[key])
        for condition in experiment.conditions
        for key, label in condition.cell.labels.items()
    ]
    sheets: list[tuple[str, type[Any], list[Any]]] = [
        ("table", Estimate, summary.table),
        ("roles", InRole, summary.roles),
        ("pairs", Pairing, summary.pairs),
        ("behaviour", Behaviour, summary.behaviour),
        ("differences", PairedDifference, summary.differences),
        ("comparisons", Comparison, summary.comparisons),
        ("conditions", _Varied, varied),
    ]
    for name, cls, rows in sheets:
        with open_sheet(folder, name, cls) as add:
            add(rows)
    models = grouped((line for line in summary.lines if line.replies), lambda line: line.entrant)
    provenance = provenance_of(experiment) | {
        "played_by": sorted(releases),
        "model_versions": {
            name: sorted({version for line in lines for version in line.versions})
            for name, lines in models.items()
        },
    }
    with replacing(folder / "provenance.json") as file:
        file.write(json.format(json.encode(provenance)).decode() + "\n")
    write_report(folder, experiment, summary, _write_figures(summary, folder), viewer, provenance)
    return summary


def _write_games(
    experiment: Experiment,
    results: Results,
    folder: Path,
    with_turns: bool,
    viewer: Viewer,
    releases: set[str],
) -> Summary:
    tally = Summarizer(experiment)
    with ExitStack() as stack:
        games = stack.enter_context(open_columns(folder, "games", GAME_COLUMNS))
        turns = (
            stack.enter_context(open_columns(folder, "turns", TURN_COLUMNS)) if with_turns else None
        )
        for repeat, fixtures in schedule(experiment, results):
            keys = [fixture.key for fixture in fixtures]
            saved = results.games(repeat, keys, experiment.plan.turn_seconds)
            for fixture, played in zip(fixtures, saved, strict=True):
                tally.add(fixture, played)
                if played is None:
                    continue
                releases.add(played.release)
                add_game(games, turns, fixture, repeat, played)
                if fixture.has_models:
                    viewer.add(fixture, repeat, played)
            tally.end_repeat()
    for stale in () if with_turns else ("turns.csv", "turns.jsonl"):
        (folder / stale).unlink(missing_ok=True)
    return tally.summary()


def _write_figures(summary: Summary, folder: Path) -> dict[str, tuple[str, bytes]] | None:
    """Each one's caption and SVG, by name. `None` without matplotlib."""
    for name in _FIGURES:
        for stale in folder.glob(f"figures/{name}.svg"):
            stale.unlink()
    if not can_draw():
        return None
    from .figures import draw

    (folder / "figures").mkdir(exist_ok=True)
    drawings = {drawing.name: (drawing.caption, drawing.svg) for drawing in draw(summary)}
    for name, (_, svg) in drawings.items():
        with replacing(folder / "figures" / f"{name}.svg") as file:
            file.write(svg.decode())
    return drawings
