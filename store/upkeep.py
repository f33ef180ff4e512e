"""Backups and key rotation."""

import tempfile
from contextlib import suppress
from pathlib import Path

from nacl.signing import SigningKey

from ..protocol.keys import (
    METRICS_KEY,
    OPERATOR_KEY,
    new_key,
    put_in_place,
    read_key,
    sync,
    write_key,
)
from . import copies, folder
from .errors import FolderError, explained
from .folder import DATABASE, SIGNING_KEY
from .history import mark_as_backup

_PAGES_PER_SYNC = 128
_LAST_BACKUP = "last-backup"  # an empty file, whose time is what counts


def back_up(source: Path, target: Path) -> None:
    """Copy a data folder, in use or not, to a new folder that a server can start on."""
    _require_arena(source)
    if target.exists():
        raise FolderError(f"{target} exists already. Name a new folder.")
    with explained(source / DATABASE):
        _require_whole(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, "backup")
            draft.mkdir(mode=0o700)
            for name in (SIGNING_KEY, OPERATOR_KEY):
                write_key(draft / name, read_key(source / name))
            if (source / METRICS_KEY).exists():  # the first release made none
                write_key(draft / METRICS_KEY, read_key(source / METRICS_KEY))
            (draft / DATABASE).touch(mode=0o600)
            with folder.connect(source / DATABASE) as db, folder.connect(draft / DATABASE) as copy:
                # One snapshot, synced as it goes: a single large sync would hold up the server's.
                db.begin()
                db.execute("select * from arena")
                db.conn.backup(
                    copy.conn,
                    pages=_PAGES_PER_SYNC,
                    progress=lambda _status, _left, _total: sync(draft / DATABASE),
                )
                folder.check_pages(copy, source / DATABASE)
                mark_as_backup(copy)
            sync(draft / DATABASE)
            put_in_place(draft, target)
    with suppress(OSError):  # the source may be a read-only snapshot
        (source / _LAST_BACKUP).unlink(missing_ok=True)  # it may be another user's
        (source / _LAST_BACKUP).touch(mode=0o600)


def last_backup_at(path: Path) -> float | None:
    try:
        return (path / _LAST_BACKUP).stat().st_mtime
    except FileNotFoundError:
        return None


def rotate_signing_key(path: Path) -> None:
    """Old public keys stay in the published set, so that old records go on verifying."""
    _require_arena(path)
    with explained(path / DATABASE), folder.locked(path):
        _require_whole(path)
        with folder.open_database(path) as db:
            key = SigningKey.generate()
            folder.add_public_key(db, key)
            write_key(path / SIGNING_KEY, bytes(key).hex())


def rotate_bearer_key(path: Path, file: str) -> None:
    """Replace the operator's key or the metrics key."""
    _require_arena(path)
    with explained(path / DATABASE), folder.locked(path):
        write_key(path / file, new_key())


def _require_whole(path: Path) -> None:
    folder.require_sqlite()
    if copies.examine(path / DATABASE).lacks_wal:
        raise copies.without_wal(path / DATABASE)


def _require_arena(path: Path) -> None:
    if not (path / DATABASE).is_file():
        raise FolderError(f"{path} holds no {DATABASE}. Name the arena's folder with --data.")
