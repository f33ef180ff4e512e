"""The data folder: its lock, its database and its two keys."""

import fcntl
import sqlite3
from collections.abc import Generator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from attrs import frozen
from nacl.signing import SigningKey, VerifyKey
from sqlite_utils import Database

from ..protocol.keys import OPERATOR_KEY, hash_key, new_key, put_in_place, read_key, write_key
from .journal import Writer
from .migrations import migrations
from .reads import Reads

DATABASE, SIGNING_KEY = "arena.db", "signing.key"
_SHORTEST_OPERATOR_KEY = 24
# A larger database would make a restart wait. `anthill backup` checks one of any size.
_LARGEST_CHECKED_BYTES = 128 * 2**20
_CACHE_KIB = 32 * 1024


class FolderError(Exception):
    """The folder cannot be used. The message says why, and nothing in it was overwritten."""


@frozen
class Folder:
    path: Path
    writer: Writer
    reads: Reads
    signing_key: SigningKey
    public_keys: list[VerifyKey]  # of every signing key that it has had
    operator_key_hash: bytes


@contextmanager
def open_folder(path: Path) -> Generator[Folder]:
    """Take the folder for this process, and set it up if it is new. Raises `FolderError`."""
    with ExitStack() as stack:
        with explained(path):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(locked(path))
            if not (path / DATABASE).exists():
                _create(path)
            db = stack.enter_context(open_database(path))
            signing_key = read_signing_key(path, db)
            reader = stack.enter_context(connect(path / DATABASE))
            reader.execute("pragma query_only = on")
            keys = public_keys(db)
            folder = Folder(path, Writer(db), Reads(reader), signing_key, keys, _operator(path))
        yield folder


@contextmanager
def explained(path: Path) -> Generator[None]:
    try:
        yield
    except OSError as error:
        raise FolderError(f"{error.filename or path}: {error.strerror}.") from None
    except sqlite3.OperationalError as error:
        raise FolderError(f"{path / DATABASE} cannot be used: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise damaged(path / DATABASE, error) from None


def damaged(database: Path, cause: object) -> FolderError:
    return FolderError(f"{database} is damaged ({cause}). Restore the folder from a backup.")


@contextmanager
def locked(path: Path) -> Generator[None]:
    """The system lets go of the lock when the process ends, however it ends."""
    (path / "lock").touch(mode=0o600)
    with (path / "lock").open("r+") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message = f"Another server is using {path}. Stop it, or give --data another folder."
            raise FolderError(message) from None
        yield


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


def _operator(path: Path) -> bytes:
    file = path / OPERATOR_KEY
    if not file.exists():
        write_key(file, new_key())
    if len(key := read_key(file)) < _SHORTEST_OPERATOR_KEY:
        raise FolderError(f"{file} holds too short a key. Delete it, and a new one is made.")
    return hash_key(key)
