"""`anthill export` and `anthill verify` on many stored games, with the default limits on."""

import time
from functools import partial

from tests.bench import arenas, history, report, stalls
from tests.bench.load import Load
from tests.bench.processes import LOAD_CORE, Meter, Process
from tests.bench.report import Target
from tests.support.serving import ANTHILL

WORST_WAIT = "the longest wait for a move meanwhile, ms"


def per_minute(games, last_words, *arguments):
    """Games a minute by the clock, and the command's CPU µs for each."""
    began = time.perf_counter()
    with Process([ANTHILL, *arguments], LOAD_CORE) as command:
        command.read_until(f"{last_words} {games:,} games")
        return 60 * games / (time.perf_counter() - began), 1e6 * command.cpu_seconds() / games


def measure(games):
    figures = {}
    with (
        history.stored_games(games) as folder,
        arenas.serve(folder, settings='schedule = "manual"') as server,
        Load("arena", server.wait_for_url().url) as load,
    ):
        out = folder / "export"
        with Meter(server) as meter:
            rate, cpu = per_minute(games, "Wrote", "export", out, "--url", server.url)
        figures["export, games a minute"], figures["export, CPU µs a game"] = rate, cpu
        figures["server, CPU µs a game"] = 1e6 * meter.cpu[server] / games
        rate, cpu = per_minute(games, "Valid.", "verify", out, "--keys", server.url)
        figures["verify, games a minute"], figures["verify, CPU µs a game"] = rate, cpu
        load.do("connect", players=stalls.PLAYERS, at_a_table=True)
        again = partial(stalls.export_for, 5, server.url, folder)
        figures[WORST_WAIT] = stalls.worst_wait_ms(load, again)
    return figures


def main(plan):
    games = plan.size(50_000, 5000)
    report.heading(
        "Export",
        "Whole commands, start-up included. A quarter of the games are solo games, whose records "
        "are the largest. Moves are timed during a second export.",
    )
    figures = plan.repeat(measure, [games], rounds=1)
    report.cases_table(figures, "stored games")
    own = figures[games]
    return report.verdicts(
        [
            Target(
                "Games exported in a minute", own["export, games a minute"].median, least=100_000
            ),
            Target(WORST_WAIT, max(own[WORST_WAIT]), most=stalls.MOST_STALL_MS),
        ]
    )
