"""Whether a data folder is the one that was last served, a copy of it, or only part of one.

The checks write nothing to the database, so that a refused folder can still be mended.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from attrs import frozen

from .errors import FolderError
from .history import Mark
from .witness import NOTE, read_note

_MARK_IN_HEADER = slice(60, 64)


@frozen
class Findings:
    lineage: str | None = None  # only if it is the folder that was last served
    doubt: str | None = None  # why newer games may exist that this folder lacks
    lacks_wal: bool = False


def examine(database: Path, outside: Path | None = None) -> Findings:
    """Raises `FolderError` if the files are from different databases."""
    folder = database.parent
    wal, shm = (Path(f"{database.resolve()}-{suffix}") for suffix in ("wal", "shm"))
    has_wal = wal.exists() and wal.stat().st_size > 0
    with database.open("rb") as file:  # SQLite would give the mark that is in the WAL
        mark = int.from_bytes(file.read(_MARK_IN_HEADER.stop)[_MARK_IN_HEADER])
    note = read_note(folder / NOTE)

    if mark == Mark.BACKUP:
        if has_wal and database.stat().st_ctime_ns > wal.stat().st_mtime_ns:
            raise _mixed(database)
        return Findings()
    if note is None:
        # SQLite deletes the -shm file before the WAL, so it never leaves that file alone.
        if (mark == Mark.IN_USE and not has_wal) or (shm.exists() and not wal.exists()):
            return Findings(doubt="is a copy", lacks_wal=True)
        return Findings(doubt="is a copy" if mark in (Mark.IN_USE, Mark.STOPPED) else None)

    if has_wal and note.is_of_another_file(database):
        raise _mixed(database)
    runs = _read_runs(database, has_wal)
    if has_wal and note.is_older_than(runs):
        raise _mixed(database)
    if not note.is_held_by(runs):
        lacks_wal = bool(runs) and not has_wal
        return Findings(doubt="is a copy that lacks the latest commits", lacks_wal=lacks_wal)
    if note.is_older_than(runs) or not note.was_written_in(folder):
        return Findings(doubt="is a copy")
    if outside and (latest := read_note(outside / note.lineage)) and not latest.is_held_by(runs):
        return Findings(doubt="has been put back to an earlier state")
    return Findings(lineage=note.lineage)


def _read_runs(database: Path, has_wal: bool) -> dict[str, int]:
    # A writable connection would move the WAL into the database when it closes. A read-only one
    # would leave an empty WAL where there was none.
    address = f"{database.resolve().as_uri()}?mode={'ro' if has_wal else 'rw'}"
    with closing(sqlite3.connect(address, uri=True)) as db:
        if not db.execute("select 1 from sqlite_master where name = 'runs'").fetchone():
            return {}
        return dict(db.execute("select id, commits from runs"))


def _mixed(database: Path) -> FolderError:
    return FolderError(
        f"{database} was copied over a folder that still had another {database.name}-wal, which "
        "would undo the restore or damage it. Move this folder away, and restore to a new one."
    )


def without_wal(database: Path) -> FolderError:
    return FolderError(
        f"{database} is without the {database.name}-wal that may hold its latest games. Copy the "
        "whole folder again. If this is all there is, as after a restore from a replica, start it "
        "once with `anthill serve --void-games`."
    )


def undecided(folder: Path, doubt: str, live_games: int) -> FolderError:
    return FolderError(
        f"{folder} {doubt}, so its live games ({live_games}) may have ended since, and their seeds "
        "may be public. Start once with --void-games to give them back to their players, or with "
        "--resume-games if nobody has played since."
    )
