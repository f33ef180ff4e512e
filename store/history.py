"""Which history a database holds, so that nobody takes a copy of it for the original.

Each start of a server is a *run*, with a random id and a count of its commits. A database goes on
from a given run and count if it holds that run with at least that many commits. A backup holds no
earlier run.
"""

import secrets
from enum import IntEnum
from typing import Literal

from attrs import define
from sqlite_utils import Database

# The operator's choice, by --resume-games or --void-games, for live games that are in doubt.
Answer = Literal["resume", "void"]


class Mark(IntEnum):
    """The database's `user_version`. It is in the file's header, so a copy of that alone has it."""

    NONE = 0
    BACKUP = 1
    IN_USE = 2
    STOPPED = 3


@define
class History:
    run: str
    earlier_runs: dict[str, int]  # with their commits
    void_through: int  # games up to this number were live in a copy, and must not go on
    commits: int = 0

    def goes_on_from(self, run: str, commits: int) -> bool:
        held = self.commits if run == self.run else self.earlier_runs.get(run, -1)
        return held >= commits

    def write_next_commit(self, db: Database) -> None:
        db.execute("update runs set commits = ? where id = ?", (self.commits + 1, self.run))
        if not self.commits:  # only now has the operator's answer taken effect
            db.execute("update restores set doubt = null, void_through = ?", (self.void_through,))


def unsettled_doubt(db: Database) -> str | None:
    """The doubt that --resume-games answered, in a start that failed before it served."""
    return db.execute("select doubt from restores").fetchone()[0]


def begin_run(db: Database, *, doubt: str | None, answer: Answer | None) -> History:
    """Note a new run. On a copy or a backup, also note the games to void, unless they resume."""
    run = secrets.token_hex(8)
    with db.conn:
        db.begin()
        if mark_of(db) == Mark.BACKUP:
            doubt = "is a backup"
            set_mark(db, Mark.NONE)
            db.execute("delete from runs")
        if answer == "resume":
            db.execute("update restores set doubt = ?", (doubt,))
        elif doubt:
            db.execute("update restores set void_through = (select last_game from arena)")
            # Drop waiting agents' first moves too, as the original may have played and published
            # them.
            db.execute("delete from tickets where first_move is not null")
        earlier_runs = dict(db.execute("select id, commits from runs").fetchall())
        [void_through] = db.execute("select void_through from restores").fetchone()
        db.execute("insert into runs values (?, 0)", (run,))
    return History(run, earlier_runs, 0 if answer == "resume" else void_through)


def mark_of(db: Database) -> int:
    return _pragma(db, "user_version")


def set_mark(db: Database, mark: Mark) -> None:
    db.execute(f"pragma user_version = {mark:d}")


def mark_as_backup(db: Database) -> None:
    set_mark(db, Mark.BACKUP)


def was_copied_by_release_1(db: Database) -> bool:
    """Whether this is a backup made by release 0.1.0, which did not mark its backups.

    SQLite's backup resets the copy's `schema_version` to 1. It stays 1 while that release serves
    the copy, so ask this only of a folder with no `lock` file, which has never been served.
    """
    return _pragma(db, "schema_version") == 1 and not db.table("runs").exists()


def _pragma(db: Database, name: str) -> int:
    return db.execute(f"pragma {name}").fetchone()[0]
