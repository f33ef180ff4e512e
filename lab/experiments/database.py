"""The one SQLite file of a results folder: its games, what they cost, and each run's plan."""

import fcntl
import sqlite3
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec
from attrs import frozen

from ...protocol.wire import encode
from .played import Played, Table

DATABASE = "results.sqlite"
FORMAT = 3  # `migration.py` brings earlier ones up to it
_SCHEMA = f"""
    CREATE TABLE games (
        repeat INTEGER NOT NULL,
        key TEXT NOT NULL,
        counts INTEGER NOT NULL,
        timed_out_after REAL,
        played TEXT NOT NULL,
        UNIQUE (repeat, key)
    );
    CREATE TABLE answers (
        game TEXT, question TEXT, answer TEXT NOT NULL, PRIMARY KEY (game, question)
    );
    CREATE TABLE spending (tokens INTEGER NOT NULL, usd REAL NOT NULL);
    INSERT INTO spending VALUES (0, 0);
    CREATE TABLE runs (provenance TEXT NOT NULL);
    CREATE TABLE seatings (
        design TEXT, repeat INTEGER, tables TEXT NOT NULL, PRIMARY KEY (design, repeat)
    );
    PRAGMA user_version = {FORMAT};
"""
# A game lost by running out of time counts only until the plan allows more time.
_HAD_TIME = "(timed_out_after IS NULL OR timed_out_after >= ?)"
# Each page costs several system calls, and one of the usual size holds few games.
_SETTINGS = """
    PRAGMA page_size = 16384;
    PRAGMA journal_mode = WAL;
    PRAGMA wal_autocheckpoint = 128;
    PRAGMA synchronous = NORMAL;
"""
_read_played = msgspec.json.Decoder(Played).decode


class ResultsError(Exception):
    """The results folder cannot be used. The message says why."""


@frozen
class Results:
    """Nothing is kept until `commit`. What is committed survives a kill."""

    db: sqlite3.Connection

    def commit(self) -> None:
        self.db.commit()

    def put_game(self, repeat: int, key: str, played: Played) -> None:
        self.db.execute(
            "INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?, ?)",
            (repeat, key, played.counts, played.timed_out_after, encode(played).decode()),
        )

    def games(self, repeat: int, keys: Sequence[str], seconds: float) -> Iterator[Played | None]:
        """One for each key, read as it is asked for. `seconds` is the plan's `turn_seconds`."""
        query = (
            "SELECT played FROM json_each(?) AS asked LEFT JOIN games "
            f"ON repeat = ? AND games.key = asked.value AND {_HAD_TIME} ORDER BY asked.rowid"
        )
        for (text,) in self.db.execute(query, (encode(keys).decode(), repeat, seconds)):
            yield text and _read_played(text)

    def settled(self, repeat: int, turn_seconds: float) -> set[str]:
        """The keys of the games that need not be played again."""
        query = f"SELECT key FROM games WHERE repeat = ? AND counts AND {_HAD_TIME}"
        return {key for (key,) in self.db.execute(query, (repeat, turn_seconds))}

    # A model's answers in games that have not ended, so that a resumed game pays for none again.

    def put_answer(self, game: str, question: str, answer: bytes) -> None:
        row = game, question, answer.decode()
        self.db.execute("INSERT OR REPLACE INTO answers VALUES (?, ?, ?)", row)

    def answer(self, game: str, question: str) -> str | None:
        query = "SELECT answer FROM answers WHERE game = ? AND question = ?"
        row = self.db.execute(query, (game, question)).fetchone()
        return row and row[0]

    def drop_answers(self, game: str) -> None:
        self.db.execute("DELETE FROM answers WHERE game = ?", (game,))

    def spend(self, tokens: int, usd: float) -> None:
        self.db.execute("UPDATE spending SET tokens = tokens + ?, usd = usd + ?", (tokens, usd))

    def spent(self) -> tuple[int, float]:
        """Tokens and dollars, over all runs."""
        return self.db.execute("SELECT tokens, usd FROM spending").fetchone()

    def put_run(self, provenance: object) -> None:
        self.db.execute("INSERT INTO runs VALUES (?)", (encode(provenance).decode(),))

    def last_run(self) -> dict[str, Any] | None:
        row = self.db.execute("SELECT provenance FROM runs ORDER BY rowid DESC LIMIT 1").fetchone()
        return row and msgspec.json.decode(row[0])

    def put_seating(self, design: str, repeat: int, tables: list[Table]) -> None:
        """A repeat keeps the first seating that it is given."""
        row = design, repeat, encode(tables).decode()
        self.db.execute("INSERT OR IGNORE INTO seatings VALUES (?, ?, ?)", row)

    def seatings(self, design: str) -> dict[int, list[Table]]:
        """By repeat."""
        rows = self.db.execute("SELECT repeat, tables FROM seatings WHERE design = ?", (design,))
        return {repeat: msgspec.json.decode(tables, type=list[Table]) for repeat, tables in rows}


@contextmanager
def open_results(folder: Path, trial: bool = False) -> Generator[Results]:
    """Raises `ResultsError`. A `trial` works on a copy, and leaves the folder as it is."""
    path = folder / DATABASE
    try:
        with _copy_of(path) if trial else _locked(path) as db:
            [version] = db.execute("PRAGMA user_version").fetchone()
            if not version:
                db.executescript(f"BEGIN; {_SCHEMA} COMMIT;")
            elif version > FORMAT:
                raise ResultsError(f"{path} was written by a later release. Upgrade to read it.")
            yield Results(db)
    except sqlite3.Error as error:
        raise ResultsError(f"{path}: {error}.") from None


@contextmanager
def _locked(path: Path) -> Generator[sqlite3.Connection]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(".lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ResultsError(f"Another tournament is running in {path.parent}.") from None
        with closing(sqlite3.connect(path)) as db:
            db.executescript(_SETTINGS)
            yield db


@contextmanager
def _copy_of(path: Path) -> Generator[sqlite3.Connection]:
    with closing(sqlite3.connect("")) as copy:  # a temporary file
        if path.exists():
            with closing(sqlite3.connect(path)) as db:
                db.backup(copy)
        yield copy
