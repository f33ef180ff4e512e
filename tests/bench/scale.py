"""What each operation costs when the arena is ten times the size."""

import json
from contextlib import closing
from functools import partial

from tests.bench import arenas, history, report
from tests.bench.load import Load
from tests.bench.processes import Meter, scratch_folder
from tests.bench.report import Target
from tests.bench.timing import milliseconds
from tests.support.serving import Socket, result_of

READS = {
    "leaderboard": ("leaderboard", {}),
    "lobby": ("lobby", {}),
    "agent": ("agent", {"name": history.name_of(7)}),
    "model": ("model", {"model": "model-7"}),
    "games": ("games", {}),
    "games of an agent": ("games", {"name": history.name_of(7)}),
    "games, a filter that nothing passes": ("games", {"game": "solo", "kind": "character_test"}),
    "games, two filters that none pass together": ("games", {"model": "model-7", "game": "rps"}),
    "conduct table by agent": ("otr_conduct", {}),
    "conduct table by model": ("otr_conduct", {"by": "model"}),
    "tournaments": ("tournaments", {}),
}
# Ten times the size may cost this much more: an index grows, and less of it is in the cache.
MOST_GROWTH = 2
# A restart loads every profile, so it may grow with them. It has the time of one with live games.
RESTART, MOST_RESTART_MS = "restart, ms", 5000
CALLS, JOINS_AT_ONCE = 10, 500


def start_and_answer(server):
    arenas.call(server.wait_for_url().url, "lobby")


def with_stored_games(count):
    with history.stored_games(count) as folder, arenas.serve(folder) as server:
        figures = {RESTART: milliseconds(partial(start_and_answer, server))}
        with closing(Socket(server.url)) as socket:
            entrants = socket.leaderboard()["total"]
            assert entrants == count // 4, entrants
            last_page = {"leaderboard, last page": ("leaderboard", {"offset": entrants - 100})}
            for what, (method, params) in (READS | last_page).items():
                with Meter(server) as meter:
                    for _ in range(CALLS):
                        socket.call(method, **params)
                figures[f"{what}, CPU ms"] = 1000 * meter.cpu[server] / CALLS
        return figures | {"join and finish a match, CPU ms": cpu_ms_per_match(server)}


def cpu_ms_per_match(server):
    with Load("arena", server.url) as load:
        load.do("connect", players=200)
        load.play(0, least=2)
        with Meter(server) as meter:
            played = load.play(1)
    return 1000 * meter.cpu[server] / played["matches"]


def call_together(socket, method, calls):
    for params in calls:
        request = {"jsonrpc": "2.0", "id": 0, "method": f"anthill_{method}", "params": params}
        socket.raw.send(json.dumps(request))
    return [result_of(socket.receive()) for _ in calls]


def with_colony_queue(length):
    """The last to join. All are from one network, so no colony forms."""
    with arenas.alone() as server, closing(Socket(server.url)) as socket:
        for first in range(0, length, JOINS_AT_ONCE):
            profiles = call_together(socket, "profile_create", [{}] * JOINS_AT_ONCE)
            joins = [
                profile | {"mode": "colony", "name": f"Ant {number}"}
                for number, profile in enumerate(profiles, first)
            ]
            with Meter(server) as meter:
                statuses = call_together(socket, "otr_join", joins)
            assert all(status["state"] == "waiting" for status in statuses)
    return {"join the colony queue, CPU ms": 1000 * meter.cpu[server] / JOINS_AT_ONCE}


def with_live_games(count):
    """Each match is four turns in when the server is killed."""
    with scratch_folder() as folder:
        with arenas.serve(folder) as server, Load("arena", server.wait_for_url().url) as load:
            arenas.open_tournament(server.url, folder)
            load.do("connect", players=2 * count)
            load.do("seat", turns=4)
            server.kill()
        with arenas.serve(folder) as server:
            restart_ms = milliseconds(partial(start_and_answer, server))
            stats = arenas.call(server.url, "ops_stats", key=arenas.operator_key(folder))
    assert stats["live_games"]["trust"] == count, stats
    return {RESTART: restart_ms}


def growth(figures):
    small, large = figures.values()
    return [
        Target(f"{what}: large ÷ small", large[what].median / small[what].median, most=MOST_GROWTH)
        for what in small
        if what != RESTART
    ]


def main(plan):
    report.heading(
        "Ten times the size",
        f"The server's CPU time, which for a read is the mean of its first {CALLS} calls. The "
        "tournament has one entrant for every four stored games. A restart runs from the command "
        "to the first answer.",
    )
    few, many = plan.size((20_000, 200_000), (1000, 10_000))
    stored = plan.repeat(with_stored_games, [few, many], rounds=1)
    report.cases_table(stored, "stored games")
    queues = plan.repeat(with_colony_queue, plan.size([1000, 10_000], [500, 1000]), rounds=1)
    report.cases_table(queues, "waiting")
    live = plan.size(5000, 500)
    restarts = {
        f"{live:,} live games": plan.repeat(with_live_games, [live], rounds=1)[live],
        f"{many:,} stored games": stored[many],
    }
    in_time = [
        Target(f"restart with {what}, ms", own[RESTART].median, most=MOST_RESTART_MS)
        for what, own in restarts.items()
    ]
    return report.verdicts([*growth(stored), *growth(queues), *in_time])
