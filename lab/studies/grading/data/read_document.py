"""Usage: read_document.py text|pages FILE. Reads a document, in a sandbox.

`text` prints its content. `pages` draws its first pages as FILE.1.png and so on, and prints "whole"
if that left nothing out.
"""

from __future__ import annotations

import re
import struct
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO
from xml.etree import ElementTree

MOST_CHARACTERS = 200_000
MOST_PAGES = 20
WIDTH, MOST_HEIGHT = 1100, 1568  # in pixels; models shrink what is larger
_TEXT_PARTS = re.compile(r"(word/(document|header\d|footer\d)|ppt/slides/slide\d+|content)\.xml")
# Printed pages would cut through a sheet's tables and charts.
_PDF = 'pdf:calc_pdf_Export:{"SinglePageSheets":{"type":"boolean","value":"true"}}'


def spreadsheet(file: BinaryIO) -> Iterator[str]:
    import openpyxl

    formulas, values = (openpyxl.load_workbook(file, data_only=each) for each in (False, True))
    for sheet in formulas.chartsheets:
        yield from map(chart, sheet._charts)
    for sheet in formulas:
        yield f"Sheet {sheet.title!r}, {sheet.dimensions}, {sheet.sheet_state}:"
        yield from map(chart, sheet._charts)
        layout = {
            "Frozen at": sheet.freeze_panes,
            "Merged": str(sheet.merged_cells),
            "Filtered": sheet.auto_filter.ref,
            "Conditional formats": " ".join(str(e.sqref) for e in sheet.conditional_formatting),
            "Pictures": len(sheet._images),
        }
        yield from (f"{name}: {value}" for name, value in layout.items() if value)
        for row in sheet.iter_rows():
            saved = values[sheet.title]
            if cells := [cell(each, saved) for each in row if each.value is not None]:
                yield " | ".join(cells)


def cell(cell: Any, saved_values: Any) -> str:
    saved, fill = saved_values[cell.coordinate].value, getattr(cell.fill, "patternType", None)
    notes = [
        saved not in (None, cell.value) and f"gives {saved}",
        cell.number_format != "General" and f"format {cell.number_format}",
        cell.font.b and "bold",
        cell.font.i and "italic",
        cell.font.color and cell.font.color.type == "rgb" and f"text #{cell.font.color.rgb[2:]}",
        fill and (f"fill #{c.rgb[2:]}" if (c := cell.fill.fgColor).type == "rgb" else "filled"),
        cell.comment and f"comment {cell.comment.text!r}",
    ]
    noted = ", ".join(filter(None, notes))
    return f"{cell.coordinate}: {cell.value}" + (f" ({noted})" if noted else "")


def chart(chart: Any) -> str:
    parts = list(chart._write().iter())
    titles, ranges = ([e.text for e in parts if e.tag.rpartition("}")[2] == tag] for tag in "tf")
    return f"A {chart.tagname} of {ranges}, with the titles {titles}"


def pdf(file: BinaryIO) -> Iterator[str]:
    import pypdf

    reader = pypdf.PdfReader(file)
    for name, field in (reader.get_fields() or {}).items():
        yield f"Form field {name!r}: {field.get('/V') or '(blank)'}"
    for number, page in enumerate(reader.pages, 1):
        yield f"Page {number}:\n{page.extract_text()}"
        notes = (each.get_object().get("/Contents") for each in page.annotations or ())
        yield from (f"Annotation: {note}" for note in notes if note)


def archive(file: BinaryIO) -> Iterator[str]:
    with zipfile.ZipFile(file) as parts:
        texts = sorted(filter(_TEXT_PARTS.fullmatch, parts.namelist()), key=lambda n: (len(n), n))
        if not texts:
            yield "An archive of: " + ", ".join(parts.namelist())
        for name in texts:
            yield f"{name}:"
            for element in ElementTree.fromstring(parts.read(name)).iter():
                if element.tag.endswith(("}p", "}h")):
                    yield "".join(element.itertext())


def kind_of(path: Path) -> str:
    if path.read_bytes().startswith(b"%PDF-"):
        return "pdf"
    with zipfile.ZipFile(path) as parts:
        names = parts.namelist()
    if "xl/workbook.xml" in names:
        return "spreadsheet"
    return "document" if any(map(_TEXT_PARTS.fullmatch, names)) else "archive"


def print_text(path: Path) -> None:
    left = MOST_CHARACTERS
    with path.open("rb") as file:
        for line in {"pdf": pdf, "spreadsheet": spreadsheet}.get(kind_of(path), archive)(file):
            print(line[:left])
            left -= len(line) + 1
            if left <= 0:
                print("[the rest is cut]")
                break


def draw_pages(path: Path) -> bool:
    """Whether all is shown. Any document but a PDF needs LibreOffice."""
    import pypdfium2

    kind = kind_of(path)
    if kind == "archive":
        return True
    if kind != "pdf":
        target = _PDF if kind == "spreadsheet" else "pdf"
        subprocess.run(["soffice", "--headless", "--convert-to", target, path], capture_output=True)
    document = pypdfium2.PdfDocument(path if kind == "pdf" else f"{path}.pdf")
    document.init_forms()
    whole = len(document) <= MOST_PAGES
    for number, page in enumerate(islice(document, MOST_PAGES), 1):
        width, height = page.get_size()
        scale = min(WIDTH / width, 2)
        below = max(0, height - MOST_HEIGHT / scale)
        whole = whole and not below
        bitmap = page.render(scale=scale, crop=(0, below, 0, 0), rev_byteorder=True)
        Path(f"{path}.{number}.png").write_bytes(png(bitmap))
    return whole


def png(bitmap: Any) -> bytes:
    """Pillow would do this, but its wheels each fit one Python, and the sandbox's may differ."""

    def chunk(data: bytes) -> bytes:
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    pixels = bytes(bitmap.buffer)
    starts = range(0, bitmap.height * bitmap.stride, bitmap.stride)
    rows = b"".join(b"\0" + pixels[start : start + 3 * bitmap.width] for start in starts)
    header = b"IHDR" + struct.pack(">IIBBBBB", bitmap.width, bitmap.height, 8, 2, 0, 0, 0)
    chunks = (header, b"IDAT" + zlib.compress(rows), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


if sys.argv[1] == "text":
    print_text(Path(sys.argv[2]))
elif draw_pages(Path(sys.argv[2])):
    print("whole")
