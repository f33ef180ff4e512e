"""The data folder: its lock, its database and its keys."""

import fcntl
import logging
import os
import sqlite3
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from attrs import frozen
from nacl.signing import SigningKey, VerifyKey
from sqlite_utils import Database

from ..protocol.keys import (
    METRICS_KEY,
    OPERATOR_KEY,
    hash_key,
    new_key,
    put_in_place,
    read_key,
    write_key,
)
from . import copies
from .errors import FolderError, damaged, explained
from .history import (
    Answer,
    History,
    Mark,
    begin_run,
    mark_as_backup,
    mark_of,
    set_mark,
    unsettled_doubt,
    was_copied_by_release_1,
)
from .journal import Writer
from .migrations import migrations
from .reads import Reads
from .witness import LOCK, Witness

logger = logging.getLogger(__name__)
DATABASE, SIGNING_KEY = "arena.db", "signing.key"
_OLDEST_SQLITE = 3, 35
_SHORTEST_KEY = 24
# A larger database would make a restart wait. `anthill backup` checks one of any size.
_LARGEST_CHECKED_BYTES = 128 * 2**20
_CACHE_KIB = 32 * 1024
# Each batch rewrites many of the same pages, so rarer checkpoints copy less.
_CHECKPOINT_PAGES = 4000


@frozen
class Folder:
    path: Path
    writer: Writer
    reads: Reads
    signing_key: SigningKey
    public_keys: list[VerifyKey]  # of every signing key that it has had
    operator_key_hash: bytes
    metrics_key_hash: bytes
    history: History
    answer: Answer | None


@contextmanager
def open_folder(
    path: Path, *, answer: Answer | None = None, witnesses: Path | None = None
) -> Generator[Folder]:
    """Take the folder for this process, and set it up if it is new. Raises `FolderError`.

    A copy with live games opens only with an `answer`. `witnesses` is a folder elsewhere, in which
    to note how far this one has got.
    """
    require_sqlite()
    database = path / DATABASE
    with ExitStack() as stack:
        with explained(database):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(locked(path))
            if not database.exists():
                _create(path)
            found = copies.examine(database, witnesses)
            if found.lacks_wal and not answer:
                raise copies.without_wal(database)
            db = stack.enter_context(open_database(path))
            signing_key = read_signing_key(path, db)
            if doubt := found.doubt or unsettled_doubt(db):
                if not answer and (live := db.table("games").count_where("state = 'playing'")):
                    raise copies.undecided(path, doubt, live)
                logger.warning("the data folder %s", doubt)
            reader = stack.enter_context(connect(database))
            reader.execute("pragma query_only = on")
            operator_key_hash = _hash_of_key(path / OPERATOR_KEY)
            metrics_key_hash = _hash_of_key(path / METRICS_KEY)
            history = begin_run(db, doubt=doubt, answer=answer)
            witness = Witness(database, witnesses, found.lineage, history)
            stack.callback(witness.close)
            folder = Folder(
                path=path,
                writer=Writer(db, history, stack.enter_context(_in_use(path, db, witness))),
                reads=Reads(reader),
                signing_key=signing_key,
                public_keys=public_keys(db),
                operator_key_hash=operator_key_hash,
                metrics_key_hash=metrics_key_hash,
                history=history,
                answer=answer,
            )
        yield folder


def require_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise FolderError(
            f"The arena needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or later, and this "
            f"Python has {sqlite3.sqlite_version}. Install Anthill Arena under a Python that "
            "brings its own SQLite, such as conda-forge's or uv's."
        )


@contextmanager
def _in_use(path: Path, db: Database, witness: Witness) -> Generator[Callable[[], None]]:
    """Mark the database as in use until the block ends. Gives what must follow each commit."""
    set_mark(db, Mark.IN_USE)
    db.execute("pragma wal_checkpoint(passive)").fetchall()  # takes the mark to the file itself
    check_files = _watch_files(path.absolute())

    def after_commit() -> None:
        check_files()
        witness.update()

    try:
        yield after_commit
    finally:
        # If any of this fails, the folder is as a kill would have left it.
        with suppress(FolderError, OSError, sqlite3.Error):
            check_files()
            witness.renew()
            if mark_of(db) == Mark.IN_USE:
                set_mark(db, Mark.STOPPED)


@contextmanager
def locked(path: Path) -> Generator[None]:
    """The system lets go of the lock when the process ends, however it ends."""
    with ExitStack() as stack:

        def lock(target: Path, flags: int) -> None:
            descriptor = os.open(target, flags, 0o600)
            stack.callback(os.close, descriptor)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                message = f"Another server is using {path}. Stop it, or give --data another folder."
                raise FolderError(message) from None

        lock(path, os.O_RDONLY)  # the folder itself, since a file can be deleted under its holder
        if not (path / LOCK).exists() and (path / DATABASE).exists():
            with connect(path / DATABASE) as db:
                if was_copied_by_release_1(db):
                    mark_as_backup(db)
        lock(path / LOCK, os.O_RDWR | os.O_CREAT)  # release 0.1.0 and NFS honour only this lock
        yield


def _watch_files(path: Path) -> Callable[[], None]:
    """Gives a check that the files SQLite has open have not been moved, replaced or deleted."""
    database = path / DATABASE
    opened = {file: file.stat() for file in (database, Path(f"{database.resolve()}-wal"))}

    def check() -> None:
        for file, status in opened.items():
            with suppress(FileNotFoundError):
                if os.path.samestat(file.stat(), status):
                    continue
            raise FolderError(f"{file} was moved or deleted while in use, so the server stopped.")

    return check


def connect(database: Path) -> Database:
    # The short timeout keeps an outside program's lock from freezing the server.
    connection = sqlite3.connect(database, timeout=0.1, check_same_thread=False)
    return Database(connection, execute_plugins=False)


@contextmanager
def open_database(path: Path) -> Generator[Database]:
    """Checked, migrated, and ready for durable writes."""
    database = path / DATABASE
    with connect(database) as db:
        if database.stat().st_size <= _LARGEST_CHECKED_BYTES:
            check_pages(db, database)
        _check_version(db, database)
        db.enable_wal()
        db.execute("pragma synchronous = full")
        db.execute("pragma fullfsync = on")
        db.execute("pragma secure_delete = on")
        db.execute(f"pragma wal_autocheckpoint = {_CHECKPOINT_PAGES}")
        db.execute(f"pragma cache_size = -{_CACHE_KIB}")
        migrations.apply(db)
        yield db


def check_pages(db: Database, database: Path) -> None:
    [verdict] = db.execute("pragma quick_check(1)").fetchone()
    if verdict != "ok":
        raise damaged(database, " ".join(verdict.split()))


def _check_version(db: Database, database: Path) -> None:
    applied = {migration.name for migration in migrations.applied(db)}
    if not applied:
        raise damaged(database, "it holds no arena")
    with Database(memory=True) as blank:
        known = {migration.name for migration in migrations.pending(blank)}
    if applied - known:
        raise FolderError(f"{database} is from a newer release of Anthill Arena. Upgrade this one.")


def _create(path: Path) -> None:
    """The operator's key is made after this, so a first start can be killed and run again."""
    if (path / OPERATOR_KEY).exists() and (path / SIGNING_KEY).exists():
        raise FolderError(
            f"{path / DATABASE} is missing. Restore a backup, or give --data a new folder."
        )
    if not (path / SIGNING_KEY).exists():
        write_key(path / SIGNING_KEY, bytes(SigningKey.generate()).hex())
    draft = path / f"{DATABASE}.new"
    for leftover in path.glob(f"{draft.name}*"):
        leftover.unlink()
    draft.touch(mode=0o600)
    with closing(connect(draft)) as db:
        migrations.apply(db)
        add_public_key(db, _parse_signing_key(path))
    put_in_place(draft, path / DATABASE)


def add_public_key(db: Database, key: SigningKey) -> None:
    db.table("public_keys").insert({"key": bytes(key.verify_key)})


def public_keys(db: Database) -> list[VerifyKey]:
    return [VerifyKey(row["key"]) for row in db.table("public_keys").rows_where(order_by="rowid")]


def read_signing_key(path: Path, db: Database) -> SigningKey:
    key = _parse_signing_key(path)
    if key.verify_key not in public_keys(db):
        raise FolderError(f"{path / SIGNING_KEY} is not this arena's key. Restore the right one.")
    return key


def _parse_signing_key(path: Path) -> SigningKey:
    try:
        return SigningKey(bytes.fromhex(read_key(path / SIGNING_KEY)))
    except (FileNotFoundError, ValueError):
        raise FolderError(
            f"{path / SIGNING_KEY} is missing or damaged. Restore it from a backup, or make a "
            "new one with `anthill rotate signing`."
        ) from None


def _hash_of_key(file: Path) -> bytes:
    """A missing key is made."""
    if not file.exists():
        write_key(file, new_key())
    if len(key := read_key(file)) < _SHORTEST_KEY:
        raise FolderError(f"{file} holds too short a key. Delete it, and a new one is made.")
    return hash_key(key)
