"""What a move costs the server by each way in, beside what that way is held to."""

from contextlib import ExitStack, nullcontext

from attrs import frozen

from tests.bench import report
from tests.bench.contenders import CONTENDERS, OURS
from tests.bench.load import Load
from tests.bench.processes import Meter

COLUMNS = {
    "move_us": "CPU µs per move",
    "moves_per_second": "moves a second",
    "busy": "server busy %",
}


@frozen
class Row:
    """Each of `ours` is set against `beside`. All are contenders."""

    ours: tuple[str, ...]
    beside: str
    most: float | None = None
    aim: float | None = None
    in_bursts: bool = False


ROWS = {
    # The Python client is too slow to keep a server busy, and an idle server pays for a wake-up
    # and a commit with nearly every move. That would hide the difference between the two ways.
    "by-client": Row(("python",), OURS, most=1.15, aim=1, in_bursts=True),
    "by-wait": Row(("wait", "brief"), OURS, most=1.3, aim=1.1),
    "by-rpc": Row(("rpc",), "empty-fastapi", most=2, aim=1.5),
    "by-curl": Row(("curl",), "empty-fastapi-curl"),
    "by-mcp": Row(("mcp", "mcp-2026"), "empty-mcp", most=1, aim=0.5),
    "by-mcp-sdk2": Row(("mcp",), "empty-mcp-2"),
    "by-events": Row((OURS,), "released", most=1, aim=0.7),
    "by-colyseus": Row((OURS,), "durable"),
}


def agents(plan):
    return plan.size(400, 100)


def compare(row, plan):
    """All of the row's servers stay up, and take turns to play."""
    running = {}

    def measure(name):
        server, load = running[name]
        with server.in_bursts() if row.in_bursts else nullcontext(), Meter(server) as meter:
            moves = load.play(plan.size(2, 0.5))["moves"]
        cpu = meter.cpu[server]
        return {
            "move_us": 1e6 * cpu / moves,
            "moves_per_second": moves / meter.seconds,
            "busy": 100 * cpu / meter.seconds,
        }

    with ExitStack() as stack:
        for name in (*row.ours, row.beside):
            contender = CONTENDERS[name]
            server = stack.enter_context(contender.start())
            load = stack.enter_context(Load(contender.client, server.url))
            load.do("connect", players=agents(plan), **contender.options)
            load.play(plan.size(contender.warm_up_seconds, 0.5), least=contender.warm_up_matches)
            running[name] = server, load
        return plan.repeat(measure, running, rounds=5)


def main(plan):
    report.heading(
        "A move by each way in",
        f"{agents(plan)} agents play a Trust Game tournament as fast as they can. A move's cost is "
        "all of the server's CPU time, joins and records included, over the moves. An empty peer "
        "gets the same moves, and does nothing with them.",
    )
    targets = []
    for row in map(ROWS.get, plan.rows or ROWS):
        figures = compare(row, plan)
        report.contenders_table(figures, COLUMNS)
        for ours in row.ours:
            bounds = {"most": row.most, "aim": row.aim}
            targets += report.against(figures, row.beside, "move_us", "A move", ours, **bounds)
    return report.verdicts(targets)
