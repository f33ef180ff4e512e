"""Matchmake, play and sign, as fast as the server can."""

import platform

from tests.bench import report
from tests.bench.contenders import FASTAPI_ON_SECOND, GAME_SERVERS, OURS_ON_SECOND
from tests.bench.load import Load
from tests.bench.processes import Meter

COLUMNS = {
    "move_us": "CPU µs per move",
    "match_us": "CPU µs per match",
    "matches_per_cpu_second": "matches per CPU second",
    "moves_per_second": "moves a second",
    "busy": "server busy %",
    "load_busy": "generator busy %",
}


def matches_at_once(plan):
    return plan.size(500, 50)


def warm_up(load, contender, plan):
    """Node's compiler takes about ten seconds to settle."""
    load.do("connect", players=2 * matches_at_once(plan), **contender.options)
    load.play(plan.size(12, 0.5), least=contender.warm_up_matches)


def play_flat_out(load, plan, *processes):
    with Meter(load, *processes) as meter:
        return load.play(plan.size(4, 1)), meter


def measure(contender, plan):
    with contender.start() as server, Load(contender.client, server.url) as load:
        warm_up(load, contender, plan)
        played, meter = play_flat_out(load, plan, server)
    cpu = meter.cpu[server]
    return {
        "move_us": 1e6 * cpu / played["moves"],
        "match_us": 1e6 * cpu / played["matches"],
        "matches_per_cpu_second": played["matches"] / cpu,
        "moves_per_second": played["moves"] / meter.seconds,
        "busy": 100 * cpu / meter.seconds,
        "load_busy": 100 * meter.cpu[load] / meter.seconds,
    }


def main(plan):
    report.heading(
        f"{matches_at_once(plan)} matches at once",
        "All of the server's CPU time for pairing, playing and signing, over the moves that it "
        "acknowledged and the matches that it finished. Colyseus makes a room per match, unless "
        "its rooms are kept. The arena has every move on disk, as has one form of Colyseus. "
        "The others store nothing. "
        f"Python is {platform.python_version()}, where no other is named.",
    )
    figures = plan.compare(measure, GAME_SERVERS, rounds=3)
    report.contenders_table(figures, COLUMNS)
    rate = "matches_per_cpu_second", "Matches per CPU second"
    return report.verdicts(
        [
            *report.against(figures, "colyseus", *rate),
            *report.against(figures, "durable", *rate),
            *report.against(figures, "colyseus", *rate, OURS_ON_SECOND),
            *report.against(figures, "fastapi", *rate, least=1),
            *report.against(figures, FASTAPI_ON_SECOND, *rate, OURS_ON_SECOND, least=1),
            *report.against(figures, "boardgame", *rate),
            *report.against(figures, "rematches", *rate),
            *report.against(figures, "obvious", *rate),
        ]
    )
