"""Makes a row safe for a spreadsheet, in which users' text must stay text."""

import re
from typing import Any

from msgspec import json

from .text import visible

Row = dict[str, Any]
# A spreadsheet runs a cell that starts with one of these. Some read the full-width forms too.
_FORMULA_STARTS = frozenset("=+-@\t\r\uff1d\uff0b\uff0d\uff20")
_SUSPECT = _FORMULA_STARTS | {" "}
# These would act on a terminal that shows the file, and a spreadsheet drops some of them.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_PLAIN = frozenset({type(None), bool, int, float})


def _spelt_out(character: str) -> str:
    code = ord(character)
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def safe_cells(row: Row) -> Row:
    """The row, with text in place of each value that a spreadsheet cannot be given as it is."""
    cells = row.copy()
    for column, value in row.items():
        if type(value) in _PLAIN:
            continue
        text = value if isinstance(value, str) else json.encode(value).decode()
        if not text.isprintable():
            text = _CONTROL.sub(lambda found: _spelt_out(found[0]), text)
        text = visible(text, instead=_spelt_out)
        if text[:1] in _SUSPECT and text.lstrip(" ")[:1] in _FORMULA_STARTS:
            text = f"'{text}"
        cells[column] = text
    return cells
