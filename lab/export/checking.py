"""Checks an export: each record, and that the tables hold exactly what the records say."""

import tempfile
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path

from attrs import Factory, define

from ...protocol.games.catalogue import UnknownRules
from ...protocol.signing import BadRecord
from .rows import LATER_COLUMNS, RECORDS_FILE, Record, open_game_sheets

_TABLES = ("games.jsonl", "games.csv", "turns.jsonl", "turns.csv")


@define
class CheckedExport:
    games: int = 0
    amended: int = 0
    tables: list[str] = Factory(list[str])  # those that were there to be compared


def check_export(
    folder: Path, verify: Callable[[str], Record], on_games: Callable[[int], object]
) -> CheckedExport:
    """Raises `BadRecord` or `UnknownRules` at the first fault, and names its file and line."""
    tables, seen = [name for name in _TABLES if (folder / name).exists()], set[str]()
    checked = CheckedExport(tables=tables)
    is_earlier = not any(_has_later_columns(folder / name) for name in tables)
    with tempfile.TemporaryDirectory() as scratch:
        with open_game_sheets(Path(scratch), LATER_COLUMNS if is_earlier else ()) as add_game:
            for number, jws in _lines(folder / RECORDS_FILE):
                try:
                    record = verify(jws)
                    if record["game_id"] in seen:
                        raise BadRecord(f"game {record['game_id']} is there twice")
                except (BadRecord, UnknownRules) as error:
                    raise type(error)(f"{RECORDS_FILE}, line {number}: {error}") from None
                seen.add(record["game_id"])
                add_game(record)
                checked.games += 1
                checked.amended += record["amended"]
                if not checked.games % 100:
                    on_games(checked.games)
        for name in tables:
            _compare(folder / name, Path(scratch, name))
    return checked


def _has_later_columns(table: Path) -> bool:
    """Whether the table has `LATER_COLUMNS`, judged by `role` in its first line."""
    first = next((line for _, line in _lines(table)), "")
    return ',"role":' in first if table.suffix == ".jsonl" else ',"role"' in first


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """Those that are not blank, with their numbers, whatever their line ends."""
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        for number, line in enumerate(file, start=1):
            if line := line.rstrip("\n"):
                yield number, line


def _compare(table: Path, rebuilt: Path) -> None:
    for found, expected in zip_longest(_lines(table), _lines(rebuilt)):
        if found is None:
            raise BadRecord(f"{table.name} lacks rows that the records give")
        if expected is None or found[1] != expected[1]:
            raise BadRecord(f"{table.name}, line {found[0]}, is not what the records give")
