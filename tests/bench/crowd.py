"""100,000 agents in 50,000 live matches, at a model's pace: alone, and behind two edges."""

import time
from contextlib import ExitStack, contextmanager

import pytest

from anthill.protocol.keys import hash_key
from tests.bench import arenas, history, report
from tests.bench.load import Crowd
from tests.bench.processes import Meter, scratch_folder
from tests.support.cluster import eventually
from tests.support.serving import Refused

AGENTS_PER_SOCKET = 100
WITH_A_BUG = ("-m", "tests.bench.crashing")
LONGEST_START_SECONDS = 300


def thinking_seconds(plan):
    return plan.size(30, 8)


def megabytes(process):
    return process.resident_kb() / 1000


def seat(crowd, folder, agents):
    """A few really play, up to different turns. The rest are copies, which is far quicker."""
    with arenas.serve(folder) as server, crowd.dialled([server.wait_for_url()], sockets=1):
        arenas.open_tournament(server.url, folder)
        crowd.do("seat", names=list(map(history.name_of, range(history.AGENTS))))
    history.multiply(folder / "data", agents // history.AGENTS)
    with history.database(folder / "data") as db, db:
        db.create_function("hash_key", 1, hash_key)
        db.execute("update profiles set key_hash = hash_key('crowd-' || id)")


@contextmanager
def restarted(folder, edges):
    """The core, then any edges, and the seconds from the core's command to its first answer."""
    with ExitStack() as stack:
        flags = stack.enter_context(arenas.broker(folder))[1] if edges else []
        fronts = [stack.enter_context(arenas.edge(flags)).wait_for_url() for _ in range(edges)]
        with Meter() as start:
            core = stack.enter_context(arenas.serve(folder, *flags, program=WITH_A_BUG))
            wait_for_answers(core.wait_for_url(), *fronts)
        yield core, fronts, start.seconds


def wait_for_answers(*servers):
    eventually(lambda: all(arenas.is_answering(it.url) for it in servers), LONGEST_START_SECONDS)


def steady_play(crowd, core, edges, seconds):
    crowd.do("tally")
    with Meter(core, *edges) as meter:
        time.sleep(seconds)
    played = crowd.do("tally")
    figures = {
        "moves a second": played["moves"] / meter.seconds,
        "core busy %": 100 * meter.cpu[core] / meter.seconds,
        "core's CPU µs per move": 1e6 * meter.cpu[core] / played["moves"],
        "wait, median ms": played["p50_ms"],
        "wait, 99% ms": played["p99_ms"],
        "wait, worst ms": played["worst_ms"],
        "core's memory, MB": megabytes(core),
    }
    if edges:
        figures["an edge busy %"] = 100 * max(map(meter.cpu.get, edges)) / meter.seconds
        figures["an edge's memory, MB"] = max(map(megabytes, edges))
    return figures


def crash(crowd, core, edges, key, seconds):
    with Meter(core) as meter:
        with pytest.raises(Refused, match="failed to handle"):
            arenas.call(core.url, "ops_pause", key=key)
        wait_for_answers(core, *edges)
    time.sleep(seconds)
    played = crowd.do("tally")
    return {
        "crashed step to the next answer, s": meter.seconds,
        "the same in the core's CPU time, s": meter.cpu[core],
        "worst wait around the crash, ms": played["worst_ms"],
        "sockets closed by the crash": played["drops"],
        "core's memory after the crash, MB": megabytes(core),
    }


def measure(crowd, folder, agents, edge_count, plan):
    key, seconds = arenas.operator_key(folder), thinking_seconds(plan)
    with restarted(folder, edge_count) as (core, edges, start_seconds):
        figures = {
            "restart to the first answer, s": start_seconds,
            "the restart in the core's CPU time, s": core.cpu_seconds(),
        }
        with crowd.dialled(edges or [core], agents // AGENTS_PER_SOCKET):
            with Meter() as resuming:
                crowd.do("resume", agents=agents, thinking_seconds=seconds)
            figures["then a status for every agent, s"] = resuming.seconds
            figures |= steady_play(crowd, core, edges, seconds)
            figures |= crash(crowd, core, edges, key, seconds / 2)
            stats = arenas.call(core.url, "ops_stats", key=key)
    assert stats["actor_restarts_total"] == 1, stats
    return figures | {"live matches at the end": stats["live_games"]["trust"]}


def main(plan):
    agents, seconds = plan.size(100_000, 10_000), thinking_seconds(plan)
    report.heading(
        "A crowd",
        f"{agents:,} agents, {AGENTS_PER_SOCKET} on each socket, play a Trust Game tournament with "
        f"`wait` and a brief status. Each thinks for {seconds / 2:g} to {1.5 * seconds:g} s. A "
        "wait runs from a turn's last move until a player has the result.",
    )
    cases = {"alone": 0, "behind two edges": 2}
    with scratch_folder() as folder, Crowd() as crowd:
        seat(crowd, folder, agents)
        figures = plan.repeat(
            lambda case: measure(crowd, folder, agents, cases[case], plan), cases, rounds=1
        )
    names = list(figures["behind two edges"])
    rows = [[name, *(own.get(name, "") for own in figures.values())] for name in names]
    report.table(["what", *cases], rows)
    return True
