"""Rows of one flat class, written both as JSON Lines and as CSV."""

import csv
from collections.abc import Callable, Generator, Iterable
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, TypeVar

import attrs

from ..protocol import wire
from ..protocol.keys import put_in_place

T = TypeVar("T")
# A spreadsheet runs a cell that starts with one of these. Some read the full-width forms too.
_FORMULA_STARTS = tuple("=+-@\t\r\uff1d\uff0b\uff0d\uff20")


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Generator[TextIO]:
    """A file that takes the place of `path` only once it is whole."""
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("w", encoding=encoding, newline="") as file:
            yield file
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def open_sheet(folder: Path, name: str, cls: type[T]) -> Generator[Callable[[Iterable[T]], None]]:
    """Gives a function that adds rows to `name`.jsonl and `name`.csv."""
    columns = [field.name for field in attrs.fields(cls)]
    with (
        replacing(folder / f"{name}.jsonl") as lines,
        replacing(folder / f"{name}.csv", "utf-8-sig") as sheet,  # Excel needs the mark
    ):
        writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(columns)

        def add(rows: Iterable[T]) -> None:
            for row in rows:
                lines.write(wire.encode(row).decode() + "\n")
                writer.writerow([_cell(getattr(row, column)) for column in columns])

        yield add


def _cell(value: object) -> object:
    if isinstance(value, list | dict):
        return wire.encode(value).decode()
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
