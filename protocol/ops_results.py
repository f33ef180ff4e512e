"""What the operator's methods return. None of it shows a sealed move, a length or an audit."""

from typing import Any

from .views import GameName, Heading, message


@message
class Opened:
    tournament_id: str


@message
class LedgerEntry:
    at: str
    kind: str
    amount: str
    tournament_id: str | None


@message
class Account:
    name: str | None
    names: list[str]
    model: str | None
    created_at: str
    team: bool
    staff: bool
    suspended: bool
    removed: bool
    owner: str | None
    credit: str
    ledger: list[LedgerEntry]


@message
class Note:
    turn: int
    seat: int
    name: str
    note: str


@message
class Notes:
    notes: list[Note]


@message
class Action:
    number: int
    at: str
    method: str
    params: dict[str, Any]
    reason: str | None


@message
class Actions:
    actions: list[Action]
    more: bool


@message
class Flagged:
    """Ranked matches between agents of one network."""

    games: list[Heading]
    more: bool


@message
class QueueStats:
    queue: str
    waiting: int
    longest_wait_seconds: float


@message
class MailboxStats:
    actor: str
    depth: int


@message
class EdgeStats:
    name: str
    sockets: int
    watchers: int
    age_seconds: float


@message
class Latency:
    """Over the last 1,000 samples."""

    p50_ms: float
    p99_ms: float
    max_ms: float


@message
class Stats:
    """Counts named `…_total` run from the start of the process."""

    now: str
    uptime_seconds: float
    paused: bool
    sockets: int
    watchers: int
    profiles: int
    queues: list[QueueStats]
    live_games: dict[GameName, int]
    moves_per_second: float
    moves_total: int
    games_ended_total: int
    commits_total: int
    failed_commits_total: int
    commit_latency: Latency
    loop_latency: Latency
    deepest_mailboxes: list[MailboxStats]
    actor_restarts_total: int
    refusals_total: dict[str, int]
    database_bytes: int
    cpu_seconds_total: float
    edges: list[EdgeStats]
