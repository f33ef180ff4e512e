"""Thousands of matches in which nobody moves: their memory, and the CPU that they burn."""

import time

from anthill.protocol.settings import Limits
from tests.bench import report
from tests.bench.contenders import CONTENDERS, OURS
from tests.bench.load import Load
from tests.bench.processes import Meter

COLUMNS = {"socket_kb": "KB per playing socket", "busy": "% of a core while waiting"}
COLYSEUS_PING_SECONDS = 3


def sockets(plan):
    return plan.size(10_000, 1000)


def measure(contender, plan):
    is_ours = contender is CONTENDERS[OURS]
    whole_ping_cycles = Limits().keepalive_seconds if is_ours else 3 * COLYSEUS_PING_SECONDS
    with contender.start() as server, Load(contender.client, server.url) as load:
        empty_kb = server.resident_kb()
        load.do("connect", players=sockets(plan))
        load.do("seat")
        with Meter(server) as meter:
            time.sleep(plan.size(whole_ping_cycles, COLYSEUS_PING_SECONDS))
        grown_kb = server.resident_kb() - empty_kb
        load.do("step")  # fails if the server has dropped any socket
    return {"socket_kb": grown_kb / sockets(plan), "busy": 100 * meter.cpu[server] / meter.seconds}


def main(plan):
    report.heading(
        f"{sockets(plan) // 2:,} matches waiting on slow players",
        "CPU time over whole cycles of each server's default keepalive"
        f"{plan.size('', ' (not in a quick run)')}. Memory is the growth of the resident set from "
        "start-up to the end of the wait, without the kernel's socket buffers.",
    )
    figures = plan.compare(measure, [OURS, "colyseus"], rounds=1)
    report.contenders_table(figures, COLUMNS)
    return report.verdicts(
        [
            *report.against(figures, "colyseus", "socket_kb", "Memory per socket", most=0.8),
            *report.against(figures, "colyseus", "busy", "CPU while waiting", most=0.1),
        ]
    )
