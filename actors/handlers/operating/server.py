"""Pausing the arena, and its figures."""

import heapq
import shutil
import time
from collections import Counter
from collections.abc import Collection

import trio

from ....protocol import ops_results as out
from ....protocol.methods import ops
from ....protocol.times import format_time
from ....protocol.words import counted
from ....store.upkeep import last_backup_at
from ...arena import Arena
from ...queues.queues import Queue
from ..registry import answers
from .actions import action, unchanged

_LISTED_ACTORS = 10


@action(ops.Pause)
def pause(arena: Arena, params: ops.Pause) -> out.Outcome:
    if arena.timekeeper.paused == params.paused:
        return unchanged("Play is paused already." if params.paused else "Play is not paused.")
    arena.timekeeper.set_paused(params.paused)
    verb = "Paused" if params.paused else "Resumed"
    return out.Outcome(f"{verb} play, with {counted(len(arena.games.live), 'live game')}.")


@answers(ops.Stats)
def show_stats(arena: Arena, _: ops.Stats) -> out.Stats:
    metrics, queues = arena.metrics, arena.queues.by_key.values()
    longest = heapq.nlargest(_LISTED_ACTORS, queues, key=lambda queue: len(queue.line.waiting))
    busy = (actor for actor in arena.mailboxes() if actor.mailbox)
    deepest = heapq.nlargest(_LISTED_ACTORS, busy, key=lambda actor: len(actor.mailbox))
    backup_at = last_backup_at(arena.folder.path)
    return out.Stats(
        now=format_time(arena.clock.utc()),
        uptime_seconds=round(trio.current_time() - metrics.started_at, 3),
        paused=arena.timekeeper.paused,
        sockets=metrics.sockets,
        watchers=sum(map(len, arena.feed.watchers.values())),
        profiles=len(arena.profiles.by_id),
        waiting=arena.queues.waiting,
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
        disk_free_bytes=shutil.disk_usage(arena.folder.path).free,
        backup_age_seconds=backup_at and round(time.time() - backup_at, 3),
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
