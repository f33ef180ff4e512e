"""Which history a database holds, so that nobody takes a copy of it for the original.

Each start of a server is a *run*, with a random id and a count of its commits. A database goes on
from a position if it holds that run with at least that many commits. A backup holds no earlier run.
"""

import secrets

from attrs import define
from sqlite_utils import Database

_BACKUP = 1  # as the database's `user_version`, which a database of any release has


@define
class History:
    run: str
    earlier_runs: dict[str, int]  # with their commits
    void_through: int  # games up to this number were in a backup, and must not go on
    commits: int = 0

    def goes_on_from(self, run: str, commits: int) -> bool:
        held = self.commits if run == self.run else self.earlier_runs.get(run, -1)
        return held >= commits

    def write_next_commit(self, db: Database) -> None:
        db.execute("update runs set commits = ? where id = ?", (self.commits + 1, self.run))


def begin_run(db: Database, *, resume_games: bool) -> History:
    """Note a new run. On a backup it also notes the games to void, unless they are to resume."""
    run = secrets.token_hex(8)
    with db.conn:
        db.begin()
        if _pragma(db, "user_version") == _BACKUP:
            db.execute("pragma user_version = 0")
            db.execute("delete from runs")
            if not resume_games:
                db.execute("update restores set void_through = (select last_game from arena)")
                # A record may have published these moves too.
                db.execute("delete from tickets where first_move is not null")
        if resume_games:  # also after a first start that failed before it could void them
            db.execute("update restores set void_through = 0")
        earlier_runs = dict(db.execute("select id, commits from runs").fetchall())
        [void_through] = db.execute("select void_through from restores").fetchone()
        db.execute("insert into runs values (?, 0)", (run,))
    return History(run, earlier_runs, void_through)


def mark_as_backup(db: Database) -> None:
    db.execute(f"pragma user_version = {_BACKUP}")


def was_copied_by_release_1(db: Database) -> bool:
    """It marked no backup, but SQLite's backup starts the copy's count of schema changes anew.

    The count stays so while that release serves the copy, so ask only of a folder with no `lock`.
    """
    return _pragma(db, "schema_version") == 1 and not db.table("runs").exists()


def _pragma(db: Database, name: str) -> int:
    return db.execute(f"pragma {name}").fetchone()[0]
