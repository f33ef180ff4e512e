"""The longest that play is held up by a big job."""

import os
import time
from contextlib import closing
from functools import partial

from anthill.actors.games.games import RETENTION_SECONDS
from tests.bench import arenas, history, report
from tests.bench.load import Load
from tests.bench.processes import LOAD_CORE, Process
from tests.bench.report import Target
from tests.bench.transports import Http
from tests.support.serving import ANTHILL

MOST_STALL_MS = 100
# So many players that some move is always about to be sent.
PLAYERS, MOVES_PER_SECOND = 10, 200
LONGEST_PURGE_SECONDS = 120
NOTHING = "nothing else"


def worst_wait_ms(load, job):
    load.do("begin", moves_per_second=MOVES_PER_SECOND)
    job()
    return load.do("finish")["worst_ms"]


def expire(data, games):
    with history.database(data) as db, db:
        sql = "update games set ended_at = ended_at - ? where number <= ?"
        db.execute(sql, [RETENTION_SECONDS, games])


def outlast_purge(data, games):
    """It starts with the server."""
    with history.database(data) as db:

        def is_purging():
            return db.execute("select 1 from games where number = ?", [games]).fetchone()

        assert is_purging(), "the purge ended before it could be timed"
        give_up_at = time.monotonic() + LONGEST_PURGE_SECONDS
        while is_purging():
            assert time.monotonic() < give_up_at, "the purge does not end"
            time.sleep(0.1)


def export_for(seconds, url, folder):
    with Process([ANTHILL, "export", folder / "export", "--url", url], LOAD_CORE) as export:
        time.sleep(seconds)
        assert not export.has_failed


def back_up(folder):
    command = [ANTHILL, "backup", folder / "backup", "--data", folder / "data"]
    with Process(command, LOAD_CORE) as backup:
        backup.read_until("checked copy")


def search_from_disk(operate, data):
    """As on a machine with less memory than data."""
    with (data / "arena.db").open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    operate("games", model="model-7", kind="practice")


def call_a_tool(url):
    with closing(Http(url)) as http:
        http.mcp("lobby")


def measure(games, plan):
    expired = plan.size(games // 10, games // 2)
    with history.stored_games(games) as folder:
        expire(folder / "data", expired)
        with arenas.serve(folder) as server, Load("arena", server.wait_for_url().url) as load:
            load.do("connect", players=PLAYERS, at_a_table=True)
            operate = partial(arenas.call, server.url, key=arenas.operator_key(folder))
            jobs = {
                f"a purge of {expired:,} games": partial(outlast_purge, folder / "data", expired),
                NOTHING: partial(time.sleep, plan.size(10, 1)),
                "a removal": partial(operate, "ops_remove", name=history.name_of(7, copy=9)),
                "an export": partial(export_for, 5, server.url, folder),
                "a backup": partial(back_up, folder),
                "a search of a model's games, none of them cached": partial(
                    search_from_disk, operate, folder / "data"
                ),
                "the first MCP request": partial(call_a_tool, server.url),
                "a tournament's end": partial(operate, "ops_end", tournament_id="trust-1"),
            }
            return {what: worst_wait_ms(load, job) for what, job in jobs.items()}


def main(plan):
    games = plan.size(200_000, 10_000)
    report.heading(
        f"Stalls, with {games:,} stored games",
        f"The longest wait for a move's acknowledgement, in ms, while {PLAYERS} agents send "
        f"{MOVES_PER_SECOND} moves a second. Only the first seconds of the export are run.",
    )
    figures = plan.repeat(partial(measure, plan=plan), [games], rounds=2)[games]
    return report.verdicts(
        [
            Target(f"during {what}", max(waits), most=None if what == NOTHING else MOST_STALL_MS)
            for what, waits in figures.items()
        ]
    )
