"""How long a move waits for its acknowledgement at half of the top load."""

from tests.bench import matches, report
from tests.bench.contenders import OURS
from tests.bench.load import Load
from tests.bench.report import Target

COLUMNS = {"moves_per_second": "moves a second", "p50_ms": "p50 ms", "p99_ms": "p99 ms"}


def measure(contender, plan):
    with contender.start() as server, Load(contender.client, server.url) as load:
        matches.warm_up(load, contender, plan)
        played, meter = matches.play_flat_out(load, plan)
        rate = played["moves"] / meter.seconds / 2
        paced = load.play(plan.size(12, 1), moves_per_second=rate)
    return {"moves_per_second": rate, "p50_ms": paced["p50_ms"], "p99_ms": paced["p99_ms"]}


def main(plan):
    report.heading(
        "Move to acknowledgement",
        f"{matches.matches_at_once(plan)} matches at once, with moves sent evenly at half of the "
        "top rate that the same process has just reached.",
    )
    figures = plan.compare(measure, [OURS], rounds=3)
    report.contenders_table(figures, COLUMNS)
    ours = figures.get(OURS)
    return report.verdicts([Target("p99, ms", ours["p99_ms"].median, most=25)] if ours else [])
