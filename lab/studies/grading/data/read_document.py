"""Usage: read_document.py FILE. Prints the text of a document. It runs in a sandbox."""

from __future__ import annotations

import re
import sys
import zipfile
from collections.abc import Iterator
from typing import BinaryIO
from xml.etree import ElementTree

MOST_CHARACTERS = 200_000
_TEXT_PARTS = re.compile(r"(word/(document|header\d|footer\d)|ppt/slides/slide\d+|content)\.xml")


def spreadsheet(file: BinaryIO) -> Iterator[str]:
    import openpyxl

    formulas, values = (openpyxl.load_workbook(file, data_only=each) for each in (False, True))
    for sheet in formulas:
        yield f"Sheet {sheet.title!r}, {sheet.dimensions}:"
        for row in sheet.iter_rows():
            cells = [
                f"{cell.coordinate}: {cell.value}"
                + ("" if saved in (None, cell.value) else f" (gives {saved})")
                for cell in row
                if cell.value is not None
                for saved in [values[sheet.title][cell.coordinate].value]
            ]
            if cells:
                yield " | ".join(cells)


def pdf(file: BinaryIO) -> Iterator[str]:
    import pypdf

    for number, page in enumerate(pypdf.PdfReader(file).pages, 1):
        yield f"Page {number}:\n{page.extract_text()}"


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


def lines(file: BinaryIO) -> Iterator[str]:
    if file.read(5) == b"%PDF-":
        return pdf(file)
    with zipfile.ZipFile(file) as parts:
        return spreadsheet(file) if "xl/workbook.xml" in parts.namelist() else archive(file)


with open(sys.argv[1], "rb") as document:  # noqa: PTH123
    left = MOST_CHARACTERS
    for line in lines(document):
        print(line[:left])
        left -= len(line) + 1
        if left <= 0:
            print("[the rest is cut]")
            break
