import importlib

import click

from anthill.server.process import allow_many_sockets
from tests.bench.contenders import CONTENDERS
from tests.bench.plan import Plan

PLANNED = (
    "matches",
    "games",
    "python_client",
    "latency",
    "watchers",
    "waiting",
    "edges",
    "scale",
    "stalls",
    "sweeps",
    "export",
    "experiments",
    "transports",
)
PARTS = (*PLANNED, "flood", "sandbox", "reading")


def meets_its_targets(name, plan):
    part = importlib.import_module(f"tests.bench.{name}")
    if name in PLANNED:
        return part.main(plan)
    print(f"\n## {name.capitalize()}\n")
    return part.main()


@click.command(epilog=f"Parts: {', '.join(PARTS)}.\n\nContenders: {', '.join(CONTENDERS)}.")
@click.argument("names", nargs=-1, type=click.Choice([*PARTS, *CONTENDERS]), metavar="[NAME]...")
@click.option("--rounds", type=click.IntRange(1), help="How often to run each case.")
@click.option("--quick", is_flag=True, help="Small and short, to check that it all runs.")
def main(names, rounds, quick):
    """Run the benchmarks, or only the parts and contenders that are named.

    Tables go to standard output, as Markdown: medians, with the lowest and the highest round.
    ANTHILL_BENCH_PREFIX is a command to run `anthill serve` under, such as a profiler.
    ANTHILL_BENCH_PYTHON is a second Python, on which `matches` runs the arena and FastAPI too.

    Example: python -m tests.bench matches anthill colyseus --rounds 5
    """
    allow_many_sockets()
    plan = Plan(tuple(name for name in names if name in CONTENDERS), rounds, quick)
    parts = [name for name in names if name in PARTS] or PARTS
    missed = [name for name in parts if not meets_its_targets(name, plan)]
    print(f"\nMissed a target: {', '.join(missed)}" if missed else "\nNo target was missed.")


main(prog_name="python -m tests.bench")
