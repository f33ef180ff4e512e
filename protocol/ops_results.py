"""What the operator's methods return. None of it shows a sealed move, a length or an audit."""

from typing import Any

from attrs import field

from .results import Tournament
from .settings import PrizeSettings
from .views import GameName, Heading, message


@message
class Outcome:
    """What an action did, in a sentence or two. One that changed nothing is not logged."""

    summary: str
    changed: bool = field(default=True, kw_only=True)


@message
class Opened:
    summary: str
    tournament_id: str


@message
class Unqualified:
    name: str
    needs: str | None


@message
class ListedTournament(Tournament):
    """`playing` counts matches, and `waiting` agents. `qualified` is null once it is decided.

    `entrants` includes those who wait for their first match. While it is undecided, `unqualified`
    has the first 50 of the entrants who have not qualified.
    `play_options` are those of `anthill play` that enter an agent, and see it through.
    """

    prizes: PrizeSettings
    entrants: int
    qualified: int | None
    unqualified: list[Unqualified]
    playing: int
    waiting: int
    play_options: str


@message
class TournamentList:
    """`end_date` is the end of the schedule, if one is posted."""

    tournaments: list[ListedTournament]
    next_cursor: int | None
    end_date: str | None


@message
class Sheet:
    """A file's text, with its byte order mark. Users' text in it cannot run as a formula."""

    csv: str


@message
class ListedGame(Heading):
    """In a live game, `silent` names those whose answer the open turn waits for."""

    can_be_voided: bool
    may_have_notes: bool
    turn: int | None = None
    silent: list[str] | None = None
    waited_seconds: float | None = None
    seconds_left: float | None = None


@message
class GameList:
    games: list[ListedGame]
    next_cursor: int | None


@message
class LedgerEntry:
    at: str
    kind: str
    amount: str
    tournament_id: str | None


@message
class ListedAgent:
    """`playing` counts its running games, and `waiting` says that it is in a queue."""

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
    playing: int
    waiting: bool


@message
class AgentList:
    agents: list[ListedAgent]
    next_cursor: int | None


@message
class Account(ListedAgent):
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
    summary: str | None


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
    """Counts named `…_total` run from the start of the process. `queues` has the ten longest."""

    now: str
    uptime_seconds: float
    paused: bool
    sockets: int
    watchers: int
    profiles: int
    waiting: int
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
    disk_free_bytes: int
    backup_age_seconds: float | None
    cpu_seconds_total: float
    edges: list[EdgeStats]
