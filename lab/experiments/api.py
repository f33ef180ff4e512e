"""Experiments from a script or a notebook."""

import logging
import os
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import trio
from attrs import frozen
from msgspec import json

from ...protocol.nurseries import first_error
from .planning.conditions import load_experiment, make_experiment
from .results.writing import write_results
from .run import open_run

logger = logging.getLogger(__name__)
Rows = list[dict[str, Any]]
_UNNAMED = Path("experiment.toml")  # stands for a plan that is given as a mapping


@frozen(eq=False)
class Tables(Mapping[str, Rows]):
    """Each table's rows, as `tables["pairs"]` or `tables.pairs`. `pandas.DataFrame` takes them."""

    folder: Path  # it also has the report and the figures
    missing: int  # games that outages or the budget left unplayed
    _lines: dict[str, bytes]  # as they were written, since a later run replaces the files

    def __getitem__(self, name: str) -> Rows:
        return json.Decoder().decode_lines(self._lines[name])

    def __getattr__(self, name: str) -> Rows:
        if name.startswith("_") or name not in self._lines:
            raise AttributeError(f"there is no table named {name!r}")
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._lines)

    def __len__(self) -> int:
        return len(self._lines)

    def __repr__(self) -> str:
        return f"<Tables {', '.join(self)}, from {self.folder}>"


def run_experiment(
    plan: str | os.PathLike[str] | Mapping[str, Any],
    out: str | os.PathLike[str] | None = None,
    *,
    turns: bool = True,
) -> Tables:
    """Does what `anthill tournament` does, and returns the tables.

    `plan` is a TOML file, or a mapping with the same keys, whose paths start from the working
    folder and in which a `strategy` may also be a function. The results go to `out`: by default
    `NAME-results` beside the file, or `experiment-results`. `turns=False` leaves that table out.

    Raises `ShapeError` for a bad plan, `BadPlayer` for an entrant that cannot start, and
    `ResultsError` for a folder that cannot be used. It warns if games are left unplayed.
    """
    if isinstance(plan, Mapping):
        experiment = make_experiment(_as_toml_data(plan), _UNNAMED)
    else:
        experiment = load_experiment(Path(plan))
    folder = Path(out or experiment.usual_folder).absolute()
    with open_run(experiment, folder, logger.warning) as run:
        try:
            trio.run(run.check)  # trio shares no state with a notebook's asyncio loop
            trio.run(run.play)
        except BaseExceptionGroup as group:
            raise first_error(group) from None
        summary = write_results(experiment, run.results, folder, with_turns=turns)
        if summary.missing:
            warnings.warn(run.why_missing(summary.missing), stacklevel=2)
        lines = {path.stem: path.read_bytes() for path in sorted(folder.glob("*.jsonl"))}
    return Tables(folder, summary.missing, lines)


def _as_toml_data(value: Any) -> Any:
    """Turns Python values into those that TOML would give. A key set to `None` is left out."""
    if isinstance(value, Mapping):
        return {key: _as_toml_data(own) for key, own in value.items() if own is not None}
    if isinstance(value, list | tuple | range):
        return list(map(_as_toml_data, value))
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value  # numpy's
