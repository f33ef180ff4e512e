"""What the core is spared when an edge holds the sockets."""

from tests.bench import arenas, matches, report, watchers
from tests.bench.contenders import CONTENDERS, OURS
from tests.bench.load import Load
from tests.bench.processes import Meter
from tests.bench.report import Target

ROLES = ("core", "edge", "broker")
ARENA = CONTENDERS[OURS]
# The larger crowd may cost this much more before it counts as growth, and not as noise.
FLAT = 1.25
# Heartbeats cost the core the same each second, so both crowds get their events at one pace.
SECONDS_PER_MOVE = 0.25


def microseconds(meter, processes, count):
    return {role: 1e6 * meter.cpu[p] / count for role, p in zip(ROLES, processes, strict=True)}


def per_move(case, plan):
    if case == "alone":
        return {"core": matches.measure(ARENA, plan)["move_us"]}
    with arenas.behind_an_edge() as processes, Load(ARENA.client, processes[1].url) as load:
        matches.warm_up(load, ARENA, plan)
        played, meter = matches.play_flat_out(load, plan, *processes)
    return microseconds(meter, processes, played["moves"])


def per_event(crowd):
    with (
        arenas.behind_an_edge() as processes,
        watchers.open_show(ARENA.client, processes[1].url, crowd) as show,
        Meter(*processes) as meter,
    ):
        events, _ = show.play_stepwise(SECONDS_PER_MOVE)
    return microseconds(meter, processes, events)


def show(figures, case_header, unit):
    rows = [[case, *(own.get(role, "") for role in ROLES)] for case, own in figures.items()]
    report.table([case_header, *(f"{role}, CPU µs per {unit}" for role in ROLES)], rows)


def core_ratio(figures):
    first, second = (own["core"].median for own in figures.values())
    return second / first


def main(plan):
    report.heading(
        "Behind an edge",
        "The core has one core of the CPU. The edge, the broker and the load share the other.",
    )
    moves = plan.repeat(lambda case: per_move(case, plan), ["alone", "behind an edge"], rounds=3)
    show(moves, f"{matches.matches_at_once(plan)} matches", "move")
    carried = [
        Target(f"Moves for each second of the core's CPU time, {case}", 1e6 / own["core"].median)
        for case, own in moves.items()
    ]
    few, many = 100, plan.size(10_000, 1000)
    events = plan.repeat(per_event, [few, many], rounds=2)
    show(events, "watchers", "event")
    return report.verdicts(
        [
            *carried,
            Target(f"Its CPU per event, {many:,} watchers ÷ {few}", core_ratio(events), most=FLAT),
        ]
    )
