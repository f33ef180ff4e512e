"""Folders as tar archives."""

import io
import os
import tarfile
import time
from decimal import Decimal
from typing import BinaryIO

from .files import FOLDER, Entry, Files


def write_tar(archive: BinaryIO, folders: dict[str, Files]) -> None:
    kinds = {"file": tarfile.REGTYPE, "folder": tarfile.DIRTYPE, "link": tarfile.SYMTYPE}
    now = int(time.time())
    with tarfile.open(fileobj=archive, mode="w", format=tarfile.PAX_FORMAT) as tar:
        for folder, files in folders.items():
            for name, entry in {".": FOLDER, **files}.items():
                member = tarfile.TarInfo(f"{folder}/{name}")
                member.type, member.mode, member.mtime = kinds[entry.kind], entry.mode, now
                if entry.modified_ns is not None:  # make compares times to the nanosecond
                    member.pax_headers = {"mtime": f"{Decimal(entry.modified_ns).scaleb(-9):f}"}
                if entry.kind == "link":
                    member.linkname = os.fsdecode(entry.data)
                else:
                    member.size = len(entry.data)
                tar.addfile(member, io.BytesIO(entry.data))


def read_tar(archive: BinaryIO) -> dict[str, Files]:
    """What `write_tar` was given. Nothing is written to disk."""
    folders: dict[str, Files] = {}
    with tarfile.open(fileobj=archive, mode="r:") as tar:
        for member in tar:
            folder, _, name = member.name.partition("/")
            files = folders.setdefault(folder, {})
            exact = member.pax_headers.get("mtime")
            modified_ns = int(Decimal(exact).scaleb(9)) if exact else None
            if member.issym():
                files[name] = Entry(os.fsencode(member.linkname), member.mode, "link", modified_ns)
            elif content := tar.extractfile(member):
                files[name] = Entry(content.read(), member.mode, "file", modified_ns)
            elif name != ".":
                files[name] = Entry(b"", member.mode, "folder", modified_ns)
    return folders
