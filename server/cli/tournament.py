import gc
import shutil
import sqlite3
from functools import partial
from pathlib import Path

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from ...lab.experiments.database import ResultsError
from ...lab.experiments.planning.conditions import load_experiment
from ...lab.experiments.planning.prompts import DATA
from ...lab.experiments.playing.dry_run import forecast
from ...lab.experiments.results.report import NO_FIGURES, counted
from ...lab.experiments.results.writing import can_draw, write_results
from ...lab.experiments.run import Run, open_run
from ...lab.players.player import BadPlayer
from ...protocol.engine.rules import BrokenRules
from ...protocol.shapes import ShapeError
from ...protocol.terminal import printable
from .. import process
from ..terminal import run
from .signals import until_stopped
from .tournament_tables import show_forecast, show_summary

_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # games leave no cycles, so few collections are needed


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the results.  [default: beside FILE, as NAME-results]",
)
@click.option(
    "--dry-run", is_flag=True, help="Print the games, requests, tokens and price. Play none."
)
@click.option("--no-turns", is_flag=True, help="Leave out the turns files, which are the largest.")
@click.option("--example", is_flag=True, help="Write a worked example to FILE, and play nothing.")
def command(file: Path, out: Path | None, dry_run: bool, no_turns: bool, example: bool) -> None:
    """Compare the strategies, models and programs of a TOML file over many games.

    Run it again to resume, or to play the games that a change of the file adds.

    Example: anthill tournament --example trust.toml && anthill tournament trust.toml
    """
    try:
        if example:
            return _write_example(file)
        experiment = load_experiment(file)
        out = out or experiment.usual_folder
        folder, console = out.absolute(), Console(stderr=True, highlight=False)
        with open_run(
            experiment, folder, lambda told: console.out(printable(told)), dry_run
        ) as ready:
            if dry_run:
                return _forecast(ready)
            _play(ready, out, console)
            summary = write_results(experiment, ready.results, folder, with_turns=not no_turns)
            why_missing = ready.why_missing(summary.missing)
    except BrokenPipeError:  # as in `| head`, which click ends quietly
        raise
    except (ShapeError, ResultsError, OSError) as error:
        raise click.ClickException(printable(str(error))) from None
    show_summary(summary)
    if not can_draw():
        click.echo(NO_FIGURES, err=True)
    click.echo(printable(f"The report is {out / 'report.html'}. The data are beside it."))
    if summary.missing:
        raise click.ClickException(why_missing)


def _write_example(file: Path) -> None:
    if file.exists():
        raise click.ClickException(printable(f"{file} is there already. Give another name."))
    file.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(DATA / "example.toml", file)
    click.echo(printable(f"Wrote {file}. To play it: anthill tournament {file}"))


def _forecast(ready: Run) -> None:
    experiment, results = ready.experiment, ready.results
    forecasts = run(lambda: forecast(experiment, results), BadPlayer, BrokenRules)
    conditions, games = (
        counted(len(experiment.conditions), "condition"),
        counted(ready.games, "game"),
    )
    click.echo(f"{conditions}, {games}, of which {ready.to_play:,} are still to play.")
    show_forecast(forecasts, experiment.plan.budget, results.spent())


def _play(ready: Run, out: Path, console: Console) -> None:
    if done := ready.games - ready.to_play:
        ready.tell(
            f"{done:,} of {ready.games:,} games are already in {out}. To start over, delete it."
        )
    if not ready.to_play:
        return
    run(ready.check, BadPlayer)
    process.allow_many_sockets()
    gc.freeze()  # or the collector looks through every imported module, again and again
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=console, refresh_per_second=4) as progress:
        bar = progress.add_task("Playing", total=ready.games, completed=done)
        play = partial(ready.play, partial(progress.advance, bar))
        try:
            run(lambda: until_stopped(play), BadPlayer, BrokenRules, OSError, sqlite3.Error)
        except SystemExit:
            progress.stop()
            click.echo("Stopped. What was played is saved: the same command goes on.", err=True)
            raise
