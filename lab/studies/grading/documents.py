"""Turns files that are not text into what a person would see: their words, and their pages."""

import re
from functools import cache
from itertools import count, takewhile
from pathlib import Path

from attrs import evolve, frozen

from ...models import Image
from ...sandbox import CopyFailed, Entry, Files, read_folder, tmpfs_bytes
from ..spec import RunLimits, require_library
from ..toolchain import Toolchain

_DOCUMENTS = (b"PK\x03\x04", b"%PDF-")
_IMAGES = {  # the kinds that every provider takes
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/webp": rb"(?s)RIFF....WEBP",
}
_READER = Entry((Path(__file__).parent / "data/read_document.py").read_bytes())
_LIBRARIES = ("openpyxl", "et_xmlfile", "pypdf", "pypdfium2", "pypdfium2_cfg", "pypdfium2_raw")
_ROOM_TO_DRAW_MB = 512


@frozen
class Document:
    text: str | None = None
    pages: tuple[Image, ...] = ()
    has_all_pages: bool = False


async def read_documents(
    files: Files, toolchain: Toolchain, limits: RunLimits
) -> dict[str, Document]:
    """Each of the files that is a picture, a PDF or an office document."""
    pictures = {
        name: Document("A picture.", (Image(entry.data, media_type),), has_all_pages=True)
        for name, entry in files.items()
        for media_type, start in _IMAGES.items()
        if re.match(start, entry.data)
    }
    others = {name: entry for name, entry in files.items() if entry.data.startswith(_DOCUMENTS)}
    return pictures | {name: await _read(each, toolchain, limits) for name, each in others.items()}


async def _read(entry: Entry, toolchain: Toolchain, limits: RunLimits) -> Document:
    """Each has its own sandbox, so that a hostile one harms neither the host nor another."""
    files = {"document": Entry(entry.data)}
    room = evolve(limits, disk_mb=(tmpfs_bytes(files) >> 20) + _ROOM_TO_DRAW_MB, output_kb=1024)
    async with toolchain.open(room, files, read_only={"/reader": reader_files()}) as sandbox:
        text, drawing = [
            await sandbox.run(
                ["python3", "/reader/read_document.py", part, "document"],
                seconds=limits.grader_seconds,
            )
            for part in ("text", "pages")
        ]
        try:
            drawn, _ = await sandbox.export()
        except CopyFailed:
            drawn = {}
    names = takewhile(drawn.__contains__, (f"document.{number}.png" for number in count(1)))
    return Document(
        text.stdout.decode(errors="replace") if text.status == 0 else None,
        tuple(Image(drawn[name].data, "image/png") for name in names),
        has_all_pages=bool(drawn) and drawing.stdout == b"whole\n",
    )


@cache
def reader_files() -> Files:
    """The script, beside copies of the host's libraries, which work with any Python."""
    files = {"read_document.py": _READER}
    for library in _LIBRARIES:
        found = read_folder(require_library(library), skip=["__pycache__"])
        files |= {f"{library}/{name}": entry for name, entry in found.items()}
    return files
