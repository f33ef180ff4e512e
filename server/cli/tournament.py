from contextlib import ExitStack, chdir
from pathlib import Path

import click
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from ...lab.experiments.plan import Fixture, Plan
from ...lab.experiments.played import Shelf
from ...lab.experiments.results import write_results
from ...lab.experiments.table import MEASURES, SHARES, Estimate, Line
from ...lab.experiments.tournament import play_tournament
from ...lab.players.player import BadPlayer
from ...protocol.games.catalogue import OFFICIAL
from ...protocol.shapes import ShapeError, read_toml
from ...store.folder import FolderError, locked
from .. import process
from ..terminal import printable, run


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the results.  [default: beside FILE, as NAME-results]",
)
def command(file: Path, out: Path | None) -> None:
    """Compare the strategies, models and programs of a TOML file over many games.

    Run it again to resume, or to play the games that a change of the file adds.

    Example: anthill tournament models.toml
    """
    try:
        plan = read_toml(file, Plan)
        out = out or file.with_name(f"{file.stem}-results")
        shelf = Shelf(out.resolve() / "played")
        shelf.folder.mkdir(parents=True, exist_ok=True)
        with _lock(shelf, out):
            with chdir(file.parent):  # paths in the file start from its folder
                _play(plan, shelf, out)
            lines = write_results(plan, shelf, out)
            missing = len(_unplayed(plan, shelf))
    except (ShapeError, OSError) as error:
        raise click.ClickException(printable(str(error))) from None
    _show(plan, lines)
    click.echo(printable(f"The table, the games and each entrant's own turns are in {out}"))
    if missing:
        raise click.ClickException(
            f"Outages left {missing:,} games unplayed, so the table is uneven. "
            "Run the same command again to play them."
        )


def _lock(shelf: Shelf, out: Path) -> ExitStack:
    stack = ExitStack()
    try:
        stack.enter_context(locked(shelf.folder))
    except FolderError:
        raise click.ClickException(f"Another tournament is running in {out}.") from None
    return stack


def _unplayed(plan: Plan, shelf: Shelf) -> dict[int, Fixture]:
    numbered = enumerate(plan.fixtures(), start=1)
    return {number: fixture for number, fixture in numbered if not shelf.is_settled(fixture)}


def _play(plan: Plan, shelf: Shelf, out: Path) -> None:
    to_play, total = _unplayed(plan, shelf), len(plan.fixtures())
    if done := total - len(to_play):
        told = f"{done:,} of {total:,} games are already in {out}. To start over, delete it."
        click.echo(printable(told), err=True)
    if not to_play:
        return
    process.allow_many_sockets()
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True)) as progress:
        bar = progress.add_task(OFFICIAL[plan.game].title, total=total, completed=done)
        run(
            lambda: play_tournament(
                plan, to_play, shelf, lambda played: progress.advance(bar, played.counts)
            ),
            BadPlayer,
            FolderError,
            OSError,
        )


def _show(plan: Plan, lines: list[Line]) -> None:
    measures, has_tokens = MEASURES[plan.game], any(line.tokens for line in lines)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column("entrant", overflow="fold")
    for heading in ("games", *measures, "forfeits", *["tokens"] * has_tokens):
        table.add_column(heading.replace("_", " "), justify="right", overflow="fold")
    for line in lines:
        forfeits = line.endings["forfeit"]
        table.add_row(
            Text(printable(line.entrant)),
            f"{line.endings['played'] + forfeits:,}",
            *(_figure(line.estimate(measure)) for measure in measures),
            f"{forfeits:,}",
            *[f"{line.tokens:,}"] * has_tokens,
        )
    console = Console()
    with console.capture() as drawn:
        console.print(table)
    click.echo(drawn.get(), nl=False)
    click.echo("In brackets: the 95% interval over repeats.")
    for line in lines:
        for ending, cause in line.causes.items():
            told = f"{line.entrant}: {ending} in {line.endings[ending]:,} games. The first: {cause}"
            click.echo(printable(told))


def _figure(estimate: Estimate) -> str:
    if estimate.mean is None:
        return "-"
    form = ".0%" if estimate.measure in SHARES else ".2f"
    interval = "" if estimate.low is None else f"\n[{estimate.low:{form}}, {estimate.high:{form}}]"
    return f"{estimate.mean:{form}}{interval}"
