"""`anthill top`: the console's figures, in a terminal."""

from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from typing import Any

import click
import trio
from rich import box
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.filesize import decimal
from rich.live import Live
from rich.table import Table
from rich.text import Text

from ...protocol.client import Client, connect
from ..terminal import printable, run
from .operator_key import operator_key, operator_options

_REFRESH_SECONDS = 1
_PATIENCE_SECONDS = 3
_SILENT = Text("The arena does not answer, so these figures are old.", "bold red")


@click.command()
@operator_options
@click.option("--once", is_flag=True, help="Print the figures once, as happens in a pipe.")
def command(url: str, data: Path, key_file: Path | None, once: bool) -> None:
    """Show how a server is doing, live. Ctrl-C ends it.

    Example: anthill top --data /var/lib/anthill
    """
    key, console = operator_key(url, data, key_file), Console()

    async def top() -> None:
        async with connect(url, key) as client:
            screen = await _read_screen(client)
            if once or not console.is_terminal:
                return console.print(screen)
            with Live(screen, console=console, screen=True, auto_refresh=False) as live:
                while True:
                    with trio.move_on_after(_PATIENCE_SECONDS) as patience:
                        screen = await _read_screen(client)
                    shown = Group(_SILENT, screen) if patience.cancelled_caught else screen
                    live.update(shown, refresh=True)
                    await trio.sleep(_REFRESH_SECONDS)

    run(top)


async def _read_screen(client: Client) -> RenderableType:
    return render(client.url, await client.call_raw("anthill_ops_stats", {}))


def render(url: str, stats: dict[str, Any]) -> RenderableType:
    uptime = timedelta(seconds=round(stats["uptime_seconds"]))
    title = Text.assemble(("Anthill Arena", "bold"), printable(f"  {url}  up {uptime}  "))
    if stats["paused"]:
        title.append(" PAUSED ", "bold reverse")
    return Group(title, "", Columns(_tables(stats), padding=(1, 3)))


def _tables(stats: dict[str, Any]) -> Iterable[Table]:
    load = {
        "Sockets": stats["sockets"],
        "Watchers": stats["watchers"],
        "Profiles": stats["profiles"],
        "Waiting": stats["waiting"],
        "Moves a second": stats["moves_per_second"],
        "Games ended": stats["games_ended_total"],
    }
    health = {
        "Commits": stats["commits_total"],
        "Failed commits": stats["failed_commits_total"],
        "Actor restarts": stats["actor_restarts_total"],
        "Database": decimal(stats["database_bytes"]),
        "CPU seconds": round(stats["cpu_seconds_total"], 1),
    }
    latencies = [
        (name, *(stats[key][part] for part in ("p50_ms", "p99_ms", "max_ms")))
        for name, key in (("Commit", "commit_latency"), ("Event loop", "loop_latency"))
    ]
    refusals = sorted(stats["refusals_total"].items(), key=lambda pair: -pair[1])
    yield _table(("Load", ""), load.items())
    yield _table(("Health", ""), health.items())
    yield _table(("Latency, ms", "p50", "p99", "max"), latencies)
    yield _table(("Live games", ""), sorted(stats["live_games"].items()))
    yield _listed(stats["queues"], queue="Queues", waiting="waiting", longest_wait_seconds="for, s")
    yield _listed(stats["deepest_mailboxes"], actor="Deepest mailboxes", depth="")
    yield _table(("Refusals", ""), refusals)
    if edges := stats["edges"]:
        yield _listed(
            edges, name="Edges", sockets="sockets", watchers="watchers", age_seconds="age, s"
        )


def _listed(rows: list[dict[str, Any]], **headings: str) -> Table:
    return _table(headings.values(), ([row[key] for key in headings] for row in rows))


def _table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, min_width=24)
    for place, heading in enumerate(headings):
        table.add_column(heading, justify="right" if place else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(f"{c:,}" if type(c) is int else printable(str(c))) for c in row))
    if not table.rows:
        table.add_row(Text("none", "dim"))
    return table
