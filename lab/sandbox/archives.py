"""Folders as tar archives."""

import io
import os
import tarfile
import time
from typing import BinaryIO

from .files import FOLDER, Entry, Files


def write_tar(archive: BinaryIO, folders: dict[str, Files]) -> None:
    kinds = {"file": tarfile.REGTYPE, "folder": tarfile.DIRTYPE, "link": tarfile.SYMTYPE}
    now = int(time.time())
    with tarfile.open(fileobj=archive, mode="w", format=tarfile.GNU_FORMAT) as tar:
        for folder, files in folders.items():
            for name, entry in {".": FOLDER, **files}.items():
                member = tarfile.TarInfo(f"{folder}/{name}")
                member.type, member.mode, member.mtime = kinds[entry.kind], entry.mode, now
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
            if member.issym():
                files[name] = Entry(os.fsencode(member.linkname), kind="link")
            elif content := tar.extractfile(member):
                files[name] = Entry(content.read(), member.mode)
            elif name != ".":
                files[name] = FOLDER
    return folders
