"""What the operator can look at."""

import heapq
import time
from collections import Counter
from collections.abc import Collection

import msgspec
import trio

from ...protocol import ops_results as out
from ...protocol.games.prizes import format_dollars
from ...protocol.methods import ops
from ...protocol.times import format_time
from ...store.reads import NO_LIMIT
from ...store.rows import LedgerRow
from ..arena import Arena
from ..queues import Queue
from .registry import answers
from .watching import page

_LEDGER_ENTRIES = 100
_LISTED_ACTORS = 10


@answers(ops.Account)
def show_account(arena: Arena, params: ops.Account) -> out.Account:
    profile = arena.profiles.named(params.name)
    return out.Account(
        name=profile.name,
        names=list(profile.names),
        model=profile.model,
        created_at=format_time(profile.created_at),
        team=bool(profile.team),
        staff=bool(profile.staff),
        suspended=bool(profile.suspended),
        removed=bool(profile.removed),
        owner=profile.owner,
        credit=format_dollars(profile.credit),
        ledger=[_entry(arena, row) for row in arena.reads.ledger(profile.id, _LEDGER_ENTRIES)],
    )


def _entry(arena: Arena, row: LedgerRow) -> out.LedgerEntry:
    tournament = arena.reads.tournament(row.tournament) if row.tournament else None
    amount = ("-" if row.amount < 0 else "") + format_dollars(abs(row.amount))
    return out.LedgerEntry(format_time(row.at), row.kind, amount, tournament and tournament.id)


@answers(ops.Log)
def list_actions(arena: Arena, params: ops.Log) -> out.Actions:
    before = NO_LIMIT if params.before is None else params.before
    rows, more = page(lambda count: arena.reads.actions(before, count), params.limit)
    decode = msgspec.json.decode
    actions = [
        out.Action(row.number or 0, format_time(row.at), row.method, decode(row.params), row.reason)
        for row in rows
    ]
    return out.Actions(actions, more)


@answers(ops.Stats)
def show_stats(arena: Arena, _: ops.Stats) -> out.Stats:
    metrics, queues = arena.metrics, arena.queues.by_key.values()
    longest = heapq.nlargest(_LISTED_ACTORS, queues, key=lambda queue: len(queue.line.waiting))
    busy = (actor for actor in arena.mailboxes() if actor.mailbox)
    deepest = heapq.nlargest(_LISTED_ACTORS, busy, key=lambda actor: len(actor.mailbox))
    return out.Stats(
        now=format_time(arena.clock.utc()),
        uptime_seconds=round(trio.current_time() - metrics.started_at, 3),
        paused=arena.timekeeper.paused,
        sockets=metrics.sockets,
        watchers=sum(map(len, arena.feed.watchers.values())),
        profiles=len(arena.profiles.by_id),
        queues=[_queue_stats(arena, queue) for queue in longest],
        live_games=dict(Counter(game.row.game for game in arena.games.live.values())),
        moves_per_second=round(metrics.moves_per_second, 1),
        moves_total=metrics.moves,
        games_ended_total=metrics.games_ended,
        commits_total=arena.journal.commits,
        failed_commits_total=metrics.failed_commits,
        commit_latency=_latency(arena.journal.commit_seconds),
        loop_latency=_latency(metrics.loop_lateness),
        deepest_mailboxes=[out.MailboxStats(actor.label, len(actor.mailbox)) for actor in deepest],
        actor_restarts_total=metrics.restarts,
        refusals_total=dict(metrics.refusals),
        database_bytes=arena.reads.size_in_bytes(),
        cpu_seconds_total=time.process_time(),
        edges=metrics.edges(),
    )


def _queue_stats(arena: Arena, queue: Queue) -> out.QueueStats:
    first = queue.line.longest_waiting()
    waited = arena.clock.now() - first.since if first else 0
    return out.QueueStats(queue.label, len(queue.line.waiting), round(waited, 1))


def _latency(seconds: Collection[float]) -> out.Latency:
    ranked = sorted(seconds) or [0]
    return out.Latency(
        *(round(1000 * ranked[int(q * (len(ranked) - 1))], 2) for q in (0.5, 0.99, 1))
    )
