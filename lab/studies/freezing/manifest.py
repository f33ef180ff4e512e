"""The record of what a frozen copy holds: each file's origin and hash, and the packages' pins."""

import hashlib
from pathlib import Path

import msgspec
from attrs import frozen

from ...sandbox import Files
from ...sheets import replacing
from ..spec import StudyError
from .packages import Pin


@frozen
class FileRecord:
    origin: str
    sha256: str
    executable: bool


@frozen
class Installed:
    pins: list[Pin]
    sha256: str  # of the whole folder


@frozen
class Manifest:
    files: dict[str, FileRecord]  # by path in the copy
    # An image is too big to copy, so this only notices a change: in a name, a size or a date.
    image: FileRecord | None
    packages: Installed | None = None

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        try:
            return msgspec.json.decode(path.read_bytes(), type=cls)
        except msgspec.DecodeError as error:
            raise StudyError(f"{path} is damaged: {error}") from None

    def write(self, path: Path) -> None:
        with replacing(path) as file:
            file.write(msgspec.json.format(msgspec.json.encode(self)).decode())


def records(place: str, origin: Path, files: Files) -> dict[str, FileRecord]:
    return {
        _printable(Path(place, name)): FileRecord(
            _printable(origin if origin.is_file() else origin / name),
            sha256(entry.data),
            bool(entry.mode & 0o100),
        )
        for name, entry in files.items()
        if entry.kind != "folder"
    }


def contents(files: dict[str, FileRecord]) -> dict[str, tuple[str, bool]]:
    return {path: (record.sha256, record.executable) for path, record in files.items()}


def differing(before: dict[str, FileRecord], after: dict[str, FileRecord]) -> list[str]:
    return sorted({path for path, _ in contents(before).items() ^ contents(after).items()})


def image_record(image: Path | None) -> FileRecord | None:
    if image is None:
        return None
    found = {path.relative_to(image): path.lstat() for path in image.rglob("*")}
    listing = sorted((bytes(path), each.st_size, each.st_mtime_ns) for path, each in found.items())
    return FileRecord(str(image), sha256(repr(listing).encode()), executable=False)


def folder_sha256(folder: Path) -> str:
    """Holds one file at a time, as packages can be large."""
    listing = [
        (
            bytes(path.relative_to(folder)),
            sha256(bytes(path.readlink()) if path.is_symlink() else path.read_bytes()),
        )
        for path in folder.rglob("*")
        if path.is_symlink() or path.is_file()
    ]
    return sha256(repr(sorted(listing)).encode())


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _printable(path: Path) -> str:
    return bytes(path).decode(errors="backslashreplace")
