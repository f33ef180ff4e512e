"""Notes of how many commits a database has, kept apart from it, to detect an older copy.

One note is in the data folder. A second is outside, where a rollback of the folder's disk may not
reach. Both are updated after each commit and are not synced then, so a note may be behind its
database but is never ahead of it.
"""

import fcntl
import logging
import os
import secrets
from contextlib import suppress
from pathlib import Path

import msgspec

from ..protocol.keys import put_in_place
from .history import History

logger = logging.getLogger(__name__)
LOCK, NOTE = "lock", "last-commit"
_FS_IOC_GETVERSION = 0x80087601  # Linux's request for an inode's generation


class Note(msgspec.Struct):
    lineage: str  # names the outside note. A copy gets a new one, and leaves the original's alone
    run: str
    commits: int
    earlier_commits: int  # of all other runs
    # These two identify the note's file and the lock file. Both differ in a copy of the folder.
    inode: str
    lock: str
    database_inode: int

    def is_held_by(self, runs: dict[str, int]) -> bool:
        return runs.get(self.run, -1) >= self.commits

    def is_older_than(self, runs: dict[str, int]) -> bool:
        """Whether a later run has committed anything."""
        return sum(runs.values()) - runs.get(self.run, 0) > self.earlier_commits

    def is_of_another_file(self, database: Path) -> bool:
        """Whether the database alone has been replaced."""
        is_in_place = self.inode == _inode(database.with_name(NOTE))
        return is_in_place and self.database_inode != database.stat().st_ino

    def was_written_in(self, folder: Path) -> bool:
        """Whether this is the folder that the note was written in, and not a copy.

        The inode survives `mv` and `chown`. The lock's time and path serve if a mount renumbers
        inodes.
        """
        return self.inode == _inode(folder / NOTE) or self.lock == _last_change(folder / LOCK)


def read_note(file: Path) -> Note | None:
    """`None` if it is missing, or a power cut has left it unreadable."""
    try:
        return msgspec.json.decode(file.read_bytes(), type=Note)
    except (OSError, msgspec.DecodeError):
        return None


def _inode(file: Path) -> str:
    """Identifies a file by its inode, with its generation or birth time as numbers are reused."""
    with file.open("rb") as opened:
        status = os.fstat(opened.fileno())
        birth = getattr(status, "st_birthtime", "")
        with suppress(OSError):
            birth = fcntl.ioctl(opened, _FS_IOC_GETVERSION, bytes(8)).hex()
    return f"{status.st_ino} {birth}"


def _last_change(file: Path) -> str:
    return f"{file.stat().st_ctime_ns} {file.resolve()}"


class Witness:
    """Keeps both notes for one run. `outside` is the folder for the second. Close it afterwards."""

    def __init__(
        self, database: Path, outside: Path | None, lineage: str | None, history: History
    ) -> None:
        self._folder = database.parent
        self._database_inode = database.stat().st_ino
        self._history = history
        self._lineage = lineage or secrets.token_hex(8)
        self._descriptors: list[int] = []
        self.renew()
        try:
            self._add_outside(outside)
        except OSError as error:
            logger.warning(
                "a rollback of the data folder's disk would go unnoticed; set XDG_STATE_HOME to a "
                "folder outside it that the server can write to",
                extra={"cause": str(error)},
            )

    def _add_outside(self, outside: Path | None) -> None:
        if outside is None:
            return
        if outside.resolve().is_relative_to(self._folder.resolve()):
            raise OSError(f"{outside} is inside the data folder")
        outside.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._descriptors.append(_open_empty(outside / self._lineage))
        self.update()

    def renew(self) -> None:
        """Make the folder's note a new file, so that copying an older one over it will show."""
        draft, history = self._folder / f"{NOTE}.new", self._history
        self._descriptors.append(descriptor := _open_empty(draft))
        (self._folder / LOCK).touch(mode=0o600)
        self._note = Note(
            lineage=self._lineage,
            run=history.run,
            commits=history.commits,
            earlier_commits=sum(history.earlier_runs.values()),
            inode=_inode(draft),
            lock=_last_change(self._folder / LOCK),
            database_inode=self._database_inode,
        )
        os.write(descriptor, msgspec.json.encode(self._note))
        put_in_place(draft, self._folder / NOTE)

    def update(self) -> None:
        """A note only grows, so it can be overwritten in place."""
        self._note.commits = self._history.commits
        text = msgspec.json.encode(self._note)
        for descriptor in self._descriptors:
            with suppress(OSError):  # a note that falls behind does no harm
                os.pwrite(descriptor, text, 0)

    def close(self) -> None:
        while self._descriptors:
            os.close(self._descriptors.pop())


def _open_empty(file: Path) -> int:
    return os.open(file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
