"""What a run leaves behind: its answer and its workspace, which is kept for later grading."""

import difflib
import gzip
import hashlib
import io
from pathlib import Path, PurePosixPath

from attrs import frozen

from ..sandbox import CopyFailed, Entry, Files, read_tar, write_tar
from .store import Change, KeptWork

MOST_CHANGES_LISTED = 200
MOST_DIFF_CHARACTERS = 10_000  # of one file
MOST_DIFFS = 20
_LARGEST_COMPARED_BYTES = 100_000
_BY_PRODUCTS = {".git", "__pycache__", "node_modules", ".pytest_cache", ".venv"}


@frozen
class Work:
    files: Files
    answer: str = ""


def keep(work: Work, before: Files, out: Path, attempt: int) -> KeptWork:
    """Saves the work as an archive: the host's tools would obey a loose conftest.py."""
    plain = io.BytesIO()
    write_tar(plain, {"workspace": work.files})
    packed = gzip.compress(plain.getbuffer(), compresslevel=1)
    archive = f"workspaces/{attempt}.tar.gz"
    (out / archive).parent.mkdir(exist_ok=True)
    (out / archive).write_bytes(packed)
    sha256 = hashlib.sha256(packed).hexdigest()
    return KeptWork(archive, sha256, work.answer, _changes(before, work.files))


def reopen(kept: KeptWork, out: Path) -> Work:
    """Raises `CopyFailed` if the archive is not as it was kept."""
    try:
        packed = (out / kept.archive).read_bytes()
    except OSError as error:
        raise CopyFailed(f"{kept.archive}: {error.strerror}") from None
    if hashlib.sha256(packed).hexdigest() != kept.sha256:
        raise CopyFailed(f"{kept.archive} has changed since the run")
    return Work(read_tar(io.BytesIO(gzip.decompress(packed)))["workspace"], kept.answer)


def changed_names(before: Files, after: Files) -> list[str]:
    """The files and links that were added, changed or removed."""
    return [
        name
        for name, entry in sorted((before | after).items())
        if entry.kind != "folder" and before.get(name) != after.get(name)
    ]


def is_by_product(name: str) -> bool:
    return not _BY_PRODUCTS.isdisjoint(PurePosixPath(name).parts)


def as_text(entry: Entry) -> str | None:
    """`None` for a binary file."""
    binary = b"\0" in entry.data or entry.data.startswith(b"%PDF-")
    return None if binary else entry.data.decode(errors="replace")


def _changes(before: Files, after: Files) -> list[Change]:
    names = sorted(changed_names(before, after), key=is_by_product)
    changes = [
        Change(
            path=name.encode(errors="replace").decode(),
            kind="added" if name not in before else "changed" if name in after else "removed",
            diff=(
                _diff(before.get(name, Entry()), after[name])
                if index < MOST_DIFFS and name in after and not is_by_product(name)
                else ""
            ),
        )
        for index, name in enumerate(names[:MOST_CHANGES_LISTED])
    ]
    more = len(names) - len(changes)
    return [*changes, Change(f"{more:,} more files", "changed")] if more else changes


def _diff(old: Entry, new: Entry) -> str:
    before, after = as_text(old), as_text(new)
    if before is None or after is None or len(old.data + new.data) > _LARGEST_COMPARED_BYTES:
        return f"({len(old.data):,} bytes before, {len(new.data):,} after)"
    lines = list(difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm=""))
    text = "\n".join(lines[2:])
    return text if len(text) <= MOST_DIFF_CHARACTERS else f"{text[:MOST_DIFF_CHARACTERS]}\n[cut]"
