import importlib

import click

from anthill.server.process import allow_many_sockets
from tests.bench.contenders import GAME_SERVERS
from tests.bench.plan import Plan
from tests.bench.ways import ROWS

PLANNED = (
    "ways",
    "matches",
    "games",
    "game_ways",
    "python_client",
    "latency",
    "watchers",
    "waiting",
    "edges",
    "scale",
    "crowd",
    "stalls",
    "sweeps",
    "export",
    "experiments",
    "environment",
    "transports",
)
PARTS = (*PLANNED, "flood", "sandbox", "reading")


def meets_its_targets(name, plan):
    part = importlib.import_module(f"tests.bench.{name}")
    if name in PLANNED:
        return part.main(plan)
    print(f"\n## {name.capitalize()}\n")
    return part.main()


NAMES = {"Parts": PARTS, "Contenders": GAME_SERVERS, "Rows of ways": ROWS}


@click.command(epilog="\n\n".join(f"{kind}: {', '.join(NAMES[kind])}." for kind in NAMES))
@click.argument(
    "names", nargs=-1, type=click.Choice([*PARTS, *GAME_SERVERS, *ROWS]), metavar="[NAME]..."
)
@click.option("--rounds", type=click.IntRange(1), help="How often to run each case.")
@click.option("--quick", is_flag=True, help="Small and short, to check that it all runs.")
def main(names, rounds, quick):
    """Run the benchmarks, or only the parts, contenders and rows that are named.

    Tables go to standard output, as Markdown: medians, with the lowest and the highest round.
    ANTHILL_BENCH_PREFIX is a command to run `anthill serve` under, such as a profiler.
    ANTHILL_BENCH_PYTHON is a second Python, on which `matches` runs the arena and FastAPI too.

    \b
    Examples: python -m tests.bench matches anthill colyseus --rounds 5
              python -m tests.bench by-rpc
    """
    allow_many_sockets()
    rows = tuple(name for name in names if name in ROWS)
    plan = Plan(tuple(name for name in names if name in GAME_SERVERS), rounds, quick, rows)
    parts = [name for name in names if name in PARTS] or (["ways"] if rows else PARTS)
    missed = [name for name in parts if not meets_its_targets(name, plan)]
    print(f"\nMissed a target: {', '.join(missed)}" if missed else "\nNo target was missed.")


main(prog_name="python -m tests.bench")
