"""Commit, then speak: writes go to disk in batches, and what was said waits for its batch."""

import sqlite3
import time
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Sequence
from itertools import chain, groupby
from math import inf
from operator import itemgetter
from typing import Any, NoReturn, Protocol

import trio
from attrs import define
from sqlite_utils import Database

from .history import History

Statement = tuple[str, str, Sequence[Any]]  # the one table that it touches, its SQL, its values
Commit = Callable[[list[Statement]], Awaitable[None]]
# Under load, a pause between commits makes batches larger and each write cheaper.
_BUSY_GAP_SECONDS = 0.005
_LOCK_WAIT_SECONDS = 5


class CommitFailed(Exception):
    """The batch may not be on disk. Its cause is SQLite's error."""


class Consequence(Protocol):
    """Something that waits for all earlier writes to commit, such as a reply or an event."""

    def committed(self) -> None: ...

    def discarded(self) -> None: ...


@define
class _Callback:
    callback: Callable[[], object]

    def committed(self) -> None:
        self.callback()

    def discarded(self) -> None:
        pass


class Writer:
    """The one connection that writes. Either of its methods is a `Commit`.

    `after_commit` runs after each commit, and raises if the commit cannot be relied on.
    """

    def __init__(self, db: Database, history: History, after_commit: Callable[[], None]) -> None:
        self._db = db
        self._history = history
        self._after_commit = after_commit

    async def commit_in_thread(self, statements: list[Statement]) -> None:
        await self._lock()
        # The statements run here, as they only touch cached pages and in a thread would each wait
        # for the GIL. Only the commit, which waits for the disk, goes to the thread.
        with self._db.conn:
            self._execute(statements)
            await trio.to_thread.run_sync(self._db.commit)
        self._committed()

    async def commit_inline(self, statements: list[Statement]) -> None:
        """For a mock clock, which would jump ahead while a thread works."""
        self._db.begin()
        with self._db.conn:
            self._execute(statements)
        self._committed()

    async def _lock(self) -> None:
        """Begin a transaction. A replicator such as Litestream takes the lock for moments."""
        deadline = trio.current_time() + _LOCK_WAIT_SECONDS
        while True:
            try:
                self._db.conn.execute("begin immediate")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or trio.current_time() > deadline:
                    raise
            await trio.sleep(_BUSY_GAP_SECONDS)

    def _committed(self) -> None:
        self._history.commits += 1
        self._after_commit()

    def _execute(self, statements: list[Statement]) -> None:
        """Each statement touches one table, so only the order within a table matters."""
        by_table: defaultdict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            by_table[statement[0]].append(statement)
        for sql, run in groupby(chain(*by_table.values()), key=itemgetter(1)):
            self._db.conn.executemany(sql, map(itemgetter(2), run))
        self._history.write_next_commit(self._db)


class Journal:
    """A batch never ends inside a synchronous step, so each step is atomic."""

    def __init__(self, commit: Commit) -> None:
        self._commit = commit
        self._statements: list[Statement] = []
        self._waiting: list[Consequence] = []
        self._in_flight: list[Consequence] = []
        self._has_work = trio.Event()
        self.committing_since = inf  # in trio's time, while a commit is under way
        self.commits = 0
        self.commit_seconds: deque[float] = deque(maxlen=1000)

    def write(self, table: str, sql: str, values: Sequence[Any] = ()) -> None:
        if not self._statements:
            self._has_work.set()
        self._statements.append((table, sql, values))

    def after_commit(self, consequence: Consequence) -> None:
        if not self._waiting:
            self._has_work.set()
        self._waiting.append(consequence)

    def then(self, callback: Callable[[], object]) -> None:
        self.after_commit(_Callback(callback))

    async def flushed(self) -> None:
        done = trio.Event()
        self.then(done.set)
        await done.wait()

    def mark(self) -> tuple[int, int]:
        return len(self._statements), len(self._waiting)

    def undo_to(self, mark: tuple[int, int]) -> None:
        """Forget what the current step has added since `mark`."""
        del self._statements[mark[0] :], self._waiting[mark[1] :]

    def bring_last_forward(self, mark: tuple[int, int]) -> None:
        """Put the latest consequence ahead of the others that came since `mark`."""
        self._waiting.insert(mark[1], self._waiting.pop())

    def discard(self) -> None:
        """After a failed commit: drop that batch and everything since."""
        lost = self._in_flight + self._waiting
        self._statements, self._waiting, self._in_flight = [], [], []
        for consequence in lost:
            consequence.discarded()

    async def run(self, stamp: Callable[[], Statement]) -> NoReturn:
        """Commit until one fails. `stamp` gives a statement that ends each batch."""
        while True:
            await self._has_work.wait()
            self._has_work = trio.Event()
            batch, self._in_flight = self._statements, self._waiting
            self._statements, self._waiting = [], []
            next_at = trio.current_time() + _BUSY_GAP_SECONDS
            if batch:
                await self.commit_now([*batch, stamp()])
            for consequence in self._in_flight:
                consequence.committed()
            self._in_flight = []
            if self._statements:  # more came during the commit
                await trio.sleep_until(next_at)

    async def commit_now(self, statements: list[Statement]) -> None:
        """Only for `run`, or while it is not running."""
        started, self.committing_since = time.perf_counter(), trio.current_time()
        try:
            await self._commit(statements)
        except sqlite3.Error as error:
            raise CommitFailed(str(error)) from error
        finally:
            self.committing_since = inf
        self.commits += 1
        self.commit_seconds.append(time.perf_counter() - started)
