"""`report.html`: one file with the tables, the figures and a viewer for the models' games."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from attrs import Factory, define, frozen
from jinja2 import Environment, FileSystemLoader

from ....protocol.wire import encode
from ...sheets import replacing
from ..planning.conditions import Experiment
from ..played import Played, SeatRecord
from .rows import Row, own_values
from .summary import Estimate, Summary, grouped

E = TypeVar("E", bound=Estimate)
DATA = Path(__file__).parent / "data"
NO_FIGURES = "Figures need matplotlib. In the project's folder, run: pip install '.[lab]'"
_MOST_VIEWED_BYTES = 20_000_000  # a browser opens that in a few seconds


@frozen
class _ViewedSeat:
    name: str
    record: SeatRecord
    system: str | None


@frozen
class _ViewedGame:
    game_id: str
    condition: str
    repeat: int
    seats: list[_ViewedSeat]
    turns: dict[int, list[Row | None]]  # by turn, and then by seat


@define
class Viewer:
    """The first model games, as many as one page can hold."""

    games: list[_ViewedGame] = Factory(list[_ViewedGame])
    left_out: int = 0
    _bytes: int = 0

    def add(self, rows: list[Row], played: Played) -> None:
        if self._bytes > _MOST_VIEWED_BYTES:
            self.left_out += 1
            return
        self._bytes += len(encode(played))
        first = rows[0]
        game = _ViewedGame(first["game_id"], first["condition"], first["repeat"], [], {})
        for at, (row, record) in enumerate(zip(rows, played.seats, strict=True)):
            turns = own_values(played, at)
            system = next((turn["system"] for turn in turns if "system" in turn), None)
            game.seats.append(_ViewedSeat(row["entrant"], record, system))
            for turn in turns:
                game.turns.setdefault(turn["turn"], [None] * len(rows))[at] = turn
        self.games.append(game)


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
        has_models=any(line.replies for line in summary.lines),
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


def _nested(
    rows: Iterable[E], table_of: Callable[[E], object], column_of: Callable[[E], str]
) -> dict[object, dict[str, dict[str, E]]]:
    """By table, entrant and column."""
    tables: dict[object, dict[str, dict[str, E]]] = {}
    for row in rows:
        tables.setdefault(table_of(row), {}).setdefault(row.entrant, {})[column_of(row)] = row
    return tables


def _environment() -> Environment:
    environment = Environment(loader=FileSystemLoader(DATA), autoescape=True)
    filters: dict[str, Callable[..., object]] = {
        "base64": _base64,
        "counted": counted,
        "grouped_digits": "{:,}".format,
        "reply_text": _reply_text,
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


def _reply_text(reply: str) -> str:
    """A model's reply is saved as JSON, and a program's as it came."""
    try:
        saved = json.loads(reply)
        calls = [f"{call['name']}({encode(call['arguments']).decode()})" for call in saved["calls"]]
        return "\n".join(filter(None, [saved["text"], *calls])).encode().decode()
    except (ValueError, LookupError, TypeError):
        return reply
