"""A study's own database: every attempt at a run, and its transcript, written as it happens."""

from pathlib import Path
from typing import Any, Literal

from attrs import asdict, frozen
from sqlite_utils import Database, Migrations

Outcome = Literal["passed", "failed", "copy_failed", "grader_error", "model_error", "untestable"]
ModelCall = Literal["reply", "delegate", "judge"]
EventKind = (
    ModelCall
    | Literal["system", "prompt", "call", "result", "hook", "precompute", "retry", "flag", "grade"]
)


@frozen
class Slot:
    """One of the runs that a study calls for."""

    arm: str
    task: str
    repeat: int


@frozen
class Event:
    """A line of a transcript. A call to a model has tokens, unless its endpoint did not say."""

    kind: EventKind
    text: str
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int | None = None


@frozen
class Ending:
    outcome: Outcome
    reason: str = ""
    stop_reason: str | None = None
    skill_loaded: bool = False
    seconds: float = 0


@frozen
class Attempt:
    id: int
    copy: str  # the digest of the frozen copy that it ran on
    slot: Slot
    ending: Ending


migrations = Migrations("study")


@migrations()
def create_tables(db: Database) -> None:
    db.executescript("""
        CREATE TABLE attempts (
            id INTEGER PRIMARY KEY, copy TEXT NOT NULL,
            arm TEXT NOT NULL, task TEXT NOT NULL, repeat INTEGER NOT NULL,
            outcome TEXT, reason TEXT, stop_reason TEXT, skill_loaded INTEGER, seconds REAL
        );
        CREATE TABLE events (
            id INTEGER PRIMARY KEY, attempt INTEGER NOT NULL REFERENCES attempts,
            kind TEXT NOT NULL, text TEXT NOT NULL,
            input_tokens INTEGER, output_tokens INTEGER, cached_tokens INTEGER
        );
        CREATE INDEX events_by_attempt ON events (attempt);
    """)


class StudyStore:
    """Each write is committed before it returns."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._db = Database(folder / "study.db")
        self._db.enable_wal()
        migrations.apply(self._db)

    def close(self) -> None:
        self._db.close()

    def begin(self, copy: str, slot: Slot) -> int:
        attempt = self._db.table("attempts").insert({"copy": copy, **_row(slot)}).last_rowid
        assert attempt is not None
        return attempt

    def record(self, attempt: int, event: Event) -> None:
        self._db.table("events").insert({"attempt": attempt, **_row(event)})

    def end(self, attempt: int, ending: Ending) -> None:
        self._db.table("attempts").update(attempt, _row(ending))

    def ended_attempts(self) -> list[Attempt]:
        """Oldest first. An attempt that was cut off by a kill is not among them."""
        return [
            Attempt(
                row["id"],
                row["copy"],
                Slot(row["arm"], row["task"], row["repeat"]),
                Ending(
                    row["outcome"],
                    row["reason"],
                    row["stop_reason"],
                    bool(row["skill_loaded"]),
                    row["seconds"],
                ),
            )
            for row in self._db.table("attempts").rows_where("outcome IS NOT NULL", order_by="id")
        ]

    def transcript(self, attempt: int) -> list[Event]:
        columns = "kind, text, input_tokens, output_tokens, cached_tokens"
        query = f"SELECT {columns} FROM events WHERE attempt = ? ORDER BY id"
        return [Event(**row) for row in self._db.query(query, [attempt])]

    def spent(self) -> tuple[int, int]:
        """The calls to a model, and their tokens, over all attempts, ended or not."""
        calls, tokens = self._db.execute("""
            SELECT count(*), total(input_tokens + output_tokens) FROM events
            WHERE kind IN ('reply', 'delegate', 'judge')
        """).fetchone()
        return calls, int(tokens)


def _row(record: Slot | Event | Ending) -> dict[str, Any]:
    """File names and models' JSON can hold lone surrogates, which SQLite refuses."""
    return {
        column: value.encode(errors="replace").decode() if isinstance(value, str) else value
        for column, value in asdict(record).items()
    }
