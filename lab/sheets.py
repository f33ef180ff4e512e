"""Flat rows, written both as JSON Lines and as CSV."""

import csv
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, TypeVar

import attrs
from msgspec import Struct, json

from ..protocol.cells import Row, safe_cells
from ..protocol.keys import put_in_place, sync

T = TypeVar("T")
_BUFFER_BYTES = 2**18
_json = json.Encoder()


@contextmanager
def replacing(path: Path) -> Generator[TextIO]:
    """A file that takes the place of `path` only once it is whole."""
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("w", _BUFFER_BYTES, encoding="utf-8", newline="") as file:
            yield file
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def sync_drafts(folder: Path) -> None:
    """Write out what `replacing` has so far. Left to pile up, it would hold up the whole disk."""
    for draft in folder.glob(".*.part"):
        sync(draft)


class _Echo:
    def write(self, text: str, /) -> str:
        return text  # and `writerow` returns it in turn


_as_csv = csv.writer(_Echo(), quoting=csv.QUOTE_NONNUMERIC, lineterminator="").writerow


class Span(Struct, frozen=True):
    """Neighbouring columns of a row, encoded once for all the rows that have those values."""

    json: bytes
    csv: str

    @staticmethod
    def of(values: Row) -> "Span":
        return Span(_json.encode(values)[1:-1], _as_csv(safe_cells(values).values()))

    def __add__(self, other: "Span") -> "Span":
        return Span(b"%b,%b" % (self.json, other.json), f"{self.csv},{other.csv}")


class Sheet:
    """Takes rows that have every column, in the columns' order."""

    def __init__(self, lines: TextIO, sheet: TextIO, columns: Sequence[str]) -> None:
        self._lines, self._sheet = lines.buffer, sheet
        self._writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
        self._writer.writerow(columns)

    def add(self, rows: Sequence[Row]) -> None:
        self._lines.write(_json.encode_lines(rows))
        self._writer.writerows([safe_cells(row).values() for row in rows])

    def add_alike(self, shared: Row, changes: Sequence[Row]) -> None:
        """Rows that each differ from `shared` in a few columns. It is quicker than `add`."""
        self._lines.write(_json.encode_lines([shared | own for own in changes]))
        cells = safe_cells(shared)
        self._writer.writerows([(cells | safe_cells(own)).values() for own in changes])

    def add_between(self, first: Span, middles: Sequence[Span], last: Span) -> None:
        """A row for each of `middles`. With spans that recur, this is the quickest."""
        if middles:
            start, end = b"{%b," % first.json, b",%b}\n" % last.json
            self._lines.write(start + (end + start).join([it.json for it in middles]) + end)
            start, end = f"{first.csv},", f",{last.csv}\r\n"
            self._sheet.write(start + (end + start).join([it.csv for it in middles]) + end)

    def add_joined(self, first: Span, middle: Span, last: Span) -> None:
        self._lines.write(b"{%b,%b,%b}\n" % (first.json, middle.json, last.json))
        self._sheet.write(f"{first.csv},{middle.csv},{last.csv}\r\n")


@contextmanager
def open_columns(folder: Path, name: str, columns: Sequence[str]) -> Generator[Sheet]:
    """Writes `name`.jsonl and `name`.csv."""
    with (
        replacing(folder / f"{name}.jsonl") as lines,
        replacing(folder / f"{name}.csv") as sheet,
    ):
        sheet.write("\N{BYTE ORDER MARK}")  # Excel needs it
        yield Sheet(lines, sheet, columns)


@contextmanager
def open_sheet(folder: Path, name: str, cls: type[T]) -> Generator[Callable[[Iterable[T]], None]]:
    """Gives a function that adds rows of an attrs class to `name`.jsonl and `name`.csv."""
    columns = [field.name for field in attrs.fields(cls)]
    with open_columns(folder, name, columns) as sheet:

        def add(rows: Iterable[T]) -> None:
            for row in rows:
                sheet.add([{column: getattr(row, column) for column in columns}])

        yield add
