"""Runs many seeds: `python -m tests.simulation --seeds 1000`."""

import time
import traceback
from collections import Counter

import click

from tests.simulation.run import simulate


@click.command()
@click.option("--seeds", default=1000, show_default=True, help="How many seeds to run.")
@click.option("--first", default=1, show_default=True, help="The first seed.")
def main(seeds, first):
    """Simulate arenas under faults. To replay seed 17: --first 17 --seeds 1"""
    counts, failed, started = Counter(), [], time.process_time()
    for seed in range(first, first + seeds):
        try:
            counts += simulate(seed).counts
        except Exception as error:
            failed.append(seed)
            click.echo(traceback.format_exc() if seeds == 1 else f"seed {seed}: {error!r}")
    for what, count in sorted(counts.items()):
        click.echo(f"{count:>12,} {what.replace('_', ' ')}")
    seconds = time.process_time() - started
    click.echo(f"{seeds - len(failed)} of {seeds} seeds passed, in {seconds:.0f} s of CPU time")
    raise SystemExit(bool(failed))


main()
