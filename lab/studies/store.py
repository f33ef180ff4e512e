"""A study's own database: every attempt at a run, and its transcript, written as it happens."""

import json
from pathlib import Path
from typing import Any, Literal

import msgspec
from attrs import asdict, fields_dict, frozen
from sqlite_utils import Database, Migrations

from ..models import Endpoint

Outcome = Literal["passed", "failed", "copy_failed", "grader_error", "model_error", "untestable"]
ModelCall = Literal["reply", "delegate", "judge"]
Step = Literal["system", "prompt", "call", "result", "hook", "precompute", "load"]
# Only release 0.2.0 wrote "wall" events.
EventKind = ModelCall | Step | Literal["retry", "flag", "wall", "grade"]
_MODEL_CALLS = "FROM events WHERE kind IN ('reply', 'delegate', 'judge')"
LOAD_FAILED = "The skill did not load"  # how that flag starts
ESTIMATED = "A reply came with no usage, so its tokens and cost are estimates."  # a flag


@frozen
class Slot:
    """One of the runs that a study calls for."""

    arm: str
    task: str
    repeat: int


@frozen
class Event:
    """A line of a transcript. Earlier releases kept no tokens for a reply without usage."""

    kind: EventKind
    text: str
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int | None = None
    reasoning: str | None = None
    model: str | None = None  # the version that answered
    usd: float | None = None

    @property
    def is_failed_load(self) -> bool:
        return self.kind == "flag" and self.text.startswith(LOAD_FAILED)


@frozen
class Change:
    path: str
    kind: Literal["added", "changed", "removed"]
    diff: str = ""


@frozen
class KeptWork:
    archive: str  # from the results folder
    sha256: str
    answer: str
    changes: list[Change]


@frozen
class Criterion:
    text: str
    met: bool
    reason: str


@frozen
class Grade:
    outcome: Outcome
    reason: str
    criteria: tuple[Criterion, ...] = ()
    flags: tuple[str, ...] = ()
    regrade: int = 0  # the regrade that brought its grader; 0 is the study as first frozen


@frozen
class Finding:
    """What the judge said when it was asked whether a wall stops a skill, or stopped a run."""

    reason: str  # the judge's reason, or else why its answer cannot be used
    quote: str | None = None  # checked against the text. Without one, there is no usable answer
    wall: str | None = None
    reached: bool = True  # if not, the API failed

    def shown(self) -> str:
        if self.quote is None:
            return f"the judge gave no usable answer ({self.reason})"
        need = f"a need of {self.wall}" if self.wall else "no wall"
        return f'the judge found {need} ({self.reason.rstrip(".")}), quoting: "{self.quote}"'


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
    ending: Ending  # its outcome and reason are those of the latest grade
    work: KeptWork | None = None
    grades: tuple[Grade, ...] = ()  # oldest first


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


@migrations()
def keep_work_and_grades(db: Database) -> None:
    """Only additions, since a study that an earlier release froze still writes here."""
    db.executescript("""
        ALTER TABLE events ADD COLUMN reasoning TEXT;
        ALTER TABLE events ADD COLUMN model TEXT;
        ALTER TABLE events ADD COLUMN usd REAL;
        ALTER TABLE attempts ADD COLUMN work TEXT;
        ALTER TABLE attempts ADD COLUMN grades TEXT NOT NULL DEFAULT '[]';
        CREATE TABLE sessions (id INTEGER PRIMARY KEY, repeats INTEGER, notes TEXT);
        CREATE TABLE looks (results TEXT PRIMARY KEY);
    """)


@migrations()
def keep_charges(db: Database) -> None:
    """What counts against the budget, which includes estimates and failed requests."""
    db.execute("ALTER TABLE attempts ADD COLUMN charged_tokens INTEGER")


@migrations()
def keep_findings(db: Database) -> None:
    """Earlier releases asked the judge nothing about walls, and their verdicts must not wait."""
    db.executescript("""
        CREATE TABLE findings (copy TEXT, subject TEXT, finding TEXT, PRIMARY KEY (copy, subject));
        ALTER TABLE sessions ADD COLUMN asks_of_walls INTEGER NOT NULL DEFAULT 0;
    """)


@migrations()
def keep_judges(db: Database) -> None:
    """A regrade may bring another judge, who is then asked again."""
    db.execute("ALTER TABLE findings ADD COLUMN judge TEXT")


class StudyStore:
    """Each write is committed before it returns."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self._db = Database(folder / "study.db")
        self._db.enable_wal()
        migrations.apply(self._db)

    def close(self) -> None:
        self._db.close()

    def begin(self, copy: str, slot: Slot) -> int:
        attempt = self._db.table("attempts").insert({"copy": copy, **_row(slot)}).last_rowid
        assert attempt is not None
        return attempt

    def begin_aside(self, copy: str, arm: str) -> int:
        """Begins a dummy attempt, which never ends, to hold a model call made for a whole arm."""
        return self.begin(copy, Slot(arm, task="", repeat=0))

    def calls_aside(self, copy: str, arm: str) -> list[Event]:
        query = "SELECT id FROM attempts WHERE copy = ? AND arm = ? AND repeat = 0"
        rows = self._db.execute(query, [copy, arm]).fetchall()
        return [event for (attempt,) in rows for event in self.transcript(attempt)]

    def add_finding(self, copy: str, judge: Endpoint, subject: str, finding: Finding) -> None:
        row = {"copy": copy, "judge": _who(judge), "subject": subject, "finding": _json(finding)}
        self._db.table("findings").insert(row, replace=True)

    def findings(self, copy: str, judge: Endpoint) -> dict[str, Finding]:
        """This judge's, by subject, which is a skill's digest or a `run_subject`."""
        condition = "copy = ? AND (judge = ? OR judge IS NULL)"
        rows = self._db.table("findings").rows_where(condition, [copy, _who(judge)])
        return {row["subject"]: msgspec.json.decode(row["finding"], type=Finding) for row in rows}

    def asks_of_walls(self) -> bool:
        return bool(self._db.table("sessions").count_where("asks_of_walls"))

    def record(self, attempt: int, event: Event) -> None:
        self._db.table("events").insert({"attempt": attempt, **_row(event)})

    def charge(self, attempt: int, tokens: int) -> None:
        query = "UPDATE attempts SET charged_tokens = ifnull(charged_tokens, 0) + ? WHERE id = ?"
        with self._db.conn:
            self._db.execute(query, [tokens, attempt])

    def end(self, attempt: int, ending: Ending, work: KeptWork | None = None) -> None:
        self._db.table("attempts").update(attempt, {**_row(ending), "work": work and _json(work)})

    def add_grade(self, attempt: Attempt, grade: Grade) -> None:
        grades = _json([*attempt.grades, grade])
        row = {"outcome": grade.outcome, "reason": _storable(grade.reason), "grades": grades}
        self._db.table("attempts").update(attempt.id, row)

    def ended_attempts(self) -> list[Attempt]:
        """Oldest first. An attempt that was cut off by a kill is not among them."""
        return [
            Attempt(
                id=row["id"],
                copy=row["copy"],
                slot=msgspec.convert(row, Slot),
                ending=msgspec.convert(row, Ending, strict=False),
                work=row["work"] and msgspec.json.decode(row["work"], type=KeptWork),
                grades=msgspec.json.decode(row["grades"], type=tuple[Grade, ...]),
            )
            for row in self._db.table("attempts").rows_where("outcome IS NOT NULL", order_by="id")
        ]

    def transcript(self, attempt: int) -> list[Event]:
        query = f"SELECT {', '.join(fields_dict(Event))} FROM events WHERE attempt = ? ORDER BY id"
        return [Event(**row) for row in self._db.query(query, [attempt])]

    def spent(self) -> tuple[int, int]:
        """The calls to a model, and the tokens charged, over all attempts, ended or not."""
        # A study that an earlier release froze records no charges.
        counted = f"SELECT total(input_tokens + output_tokens) {_MODEL_CALLS} AND attempt = a.id"
        query = (
            f"SELECT (SELECT count(*) {_MODEL_CALLS}), "
            f"total(ifnull(charged_tokens, ({counted}))) FROM attempts AS a"
        )
        calls, tokens = self._db.execute(query).fetchone()
        return calls, int(tokens)

    def spent_usd(self) -> float | None:
        """`None` unless the price of every call is known."""
        query = f"SELECT count(*) = count(usd), sum(usd) {_MODEL_CALLS}"
        all_known, usd = self._db.execute(query).fetchone()
        return usd if all_known else None

    def start_session(self, repeats: int, notes: list[str]) -> None:
        row = {"repeats": repeats, "notes": _json(notes), "asks_of_walls": True}
        self._db.table("sessions").insert(row)

    def latest_session(self) -> tuple[int, list[str]]:
        """The repeats that it planned, or 0, and its notes on the graders."""
        for row in self._db.query("SELECT repeats, notes FROM sessions ORDER BY id DESC LIMIT 1"):
            return row["repeats"], json.loads(row["notes"])
        return 0, []

    def count_look(self, results: str) -> int:
        """Notes that these results are being shown. Returns how many different ones have been."""
        self._db.table("looks").insert({"results": results}, ignore=True)
        return self._db.table("looks").count


def _who(judge: Endpoint) -> str:
    """With another key, it is still the same judge."""
    return _json([judge.api, judge.name, judge.base_url, judge.temperature, judge.reasoning])


def _row(record: Slot | Event | Ending) -> dict[str, Any]:
    return asdict(record, value_serializer=lambda _, __, value: _storable(value))


def _json(value: object) -> str:
    return _storable(json.dumps(value, default=asdict, ensure_ascii=False))


def _storable(value: Any) -> Any:
    """File names and models' JSON can hold lone surrogates, which SQLite refuses."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value
