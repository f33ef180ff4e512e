"""Why a data folder cannot be used, in words for its operator."""

import sqlite3
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class FolderError(Exception):
    """The folder cannot be used. The message says why, and nothing in it was overwritten."""


def damaged(database: Path, cause: object) -> FolderError:
    return FolderError(f"{database} is damaged ({cause}). Restore the folder from a backup.")


def is_damage(error: BaseException | None) -> bool:
    """Whether SQLite found the file corrupt. The low byte of its code is the kind of error."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE


@contextmanager
def explained(database: Path) -> Generator[None]:
    """Turn the errors of the disk and of the database into `FolderError`. A bug passes through."""
    try:
        yield
    except OSError as error:
        raise FolderError(f"{error.filename or database.parent}: {error.strerror}.") from None
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            raise damaged(database, error) from None
        if isinstance(error, sqlite3.OperationalError):
            raise FolderError(f"{database} cannot be used: {error}.") from None
        raise
