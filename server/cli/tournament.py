import gc
import shutil
import sqlite3
from contextlib import chdir
from functools import partial
from pathlib import Path

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from ...lab.experiments.database import Results, ResultsError, open_results
from ...lab.experiments.planning.conditions import Contestant, Experiment, load_experiment
from ...lab.experiments.planning.prompts import DATA
from ...lab.experiments.planning.provenance import changes_since, edited_files, provenance_of
from ...lab.experiments.planning.schedule import schedule, unplayed
from ...lab.experiments.playing.budget import Meter
from ...lab.experiments.playing.dry_run import forecast
from ...lab.experiments.playing.format_1 import adopt
from ...lab.experiments.playing.lineup import check_players
from ...lab.experiments.playing.runner import play_games
from ...lab.experiments.results.report import NO_FIGURES, counted
from ...lab.experiments.results.writing import can_draw, write_results
from ...lab.players.player import BadPlayer
from ...protocol.engine.rules import BrokenRules
from ...protocol.shapes import ShapeError
from ...protocol.terminal import printable
from .. import process
from ..terminal import run
from .signals import until_stopped
from .tournament_tables import show_forecast, show_summary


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
        out = out or file.with_name(f"{file.stem}-results")
        experiment, folder = load_experiment(file), out.absolute()
        with open_results(folder, trial=dry_run) as results, chdir(file.parent):
            _catch_up(experiment, results, folder)
            if dry_run:
                return _forecast(experiment, results)
            _play(experiment, results, out)
            summary = write_results(experiment, results, folder, with_turns=not no_turns)
            is_spent = Meter(experiment.plan.budget, results).is_spent
    except BrokenPipeError:  # as in `| head`, which click ends quietly
        raise
    except (ShapeError, ResultsError, OSError) as error:
        raise click.ClickException(printable(str(error))) from None
    show_summary(summary)
    if not can_draw():
        click.echo(NO_FIGURES, err=True)
    click.echo(printable(f"The report is {out / 'report.html'}. The data are beside it."))
    if summary.missing:
        left = f"left {counted(summary.missing, 'game')} unplayed"
        raise click.ClickException(
            f"The budget is spent, which {left}. Raise it and run the same command again."
            if is_spent
            else f"Outages {left}. Run the same command again to play them."
        )


def _write_example(file: Path) -> None:
    if file.exists():
        raise click.ClickException(printable(f"{file} is there already. Give another name."))
    file.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(DATA / "example.toml", file)
    click.echo(printable(f"Wrote {file}. To play it: anthill tournament {file}"))


def _catch_up(experiment: Experiment, results: Results, folder: Path) -> None:
    """With an earlier release's games, and with edits since the last run."""
    if adopted := run(lambda: adopt(experiment, results, folder)):
        click.echo(f"Took over {counted(adopted, 'model game')} from release 0.1.0.", err=True)
    earlier = results.last_run()
    for what in changes_since(earlier, experiment) if earlier else ():
        told = f"{what} has changed, so the last run's games with it no longer count."
        click.echo(printable(told), err=True)
    results.put_run(provenance_of(experiment))
    results.commit()


def _count(experiment: Experiment, results: Results) -> tuple[int, int, set[Contestant]]:
    """All games, those still to play, and who plays in them."""
    repeats = schedule(experiment, results)
    total = sum(len({fixture.key for fixture in fixtures}) for _, fixtures in repeats)
    to_play, needed = 0, set[Contestant]()
    for _, fixture in unplayed(experiment, results):
        to_play += 1
        needed.update(fixture.seats)
    return total, to_play, needed


def _forecast(experiment: Experiment, results: Results) -> None:
    total, to_play, _ = _count(experiment, results)
    forecasts = run(lambda: forecast(experiment, results), BadPlayer, BrokenRules)
    conditions = counted(len(experiment.conditions), "condition")
    click.echo(f"{conditions}, {counted(total, 'game')}, of which {to_play:,} are still to play.")
    show_forecast(forecasts, experiment.plan.budget, results.spent())


def _play(experiment: Experiment, results: Results, out: Path) -> None:
    total, to_play, needed = _count(experiment, results)
    if done := total - to_play:
        told = f"{done:,} of {total:,} games are already in {out}. To start over, delete it."
        click.echo(printable(told), err=True)
    if not to_play:
        return
    run(lambda: check_players(experiment), BadPlayer)
    process.allow_many_sockets()
    gc.freeze()  # or the collector looks through every imported module, again and again
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as progress:
        bar = progress.add_task("Playing", total=total, completed=done)
        troubled: set[str] = set()

        def warn_once(model: str, reason: str) -> None:
            """Or a server that is down would look like a slow one until the turn's time is up."""
            if model not in troubled:
                troubled.add(model)
                told = f"A request to {model} failed, and is being repeated: {reason}"
                progress.console.out(printable(told), highlight=False)

        async def play() -> None:
            await play_games(experiment, results, needed, partial(progress.advance, bar), warn_once)

        try:
            run(lambda: until_stopped(play), BadPlayer, BrokenRules, OSError, sqlite3.Error)
        except SystemExit:
            progress.stop()
            click.echo("Stopped. What was played is saved: the same command goes on.", err=True)
            raise
    for path in edited_files(experiment):
        told = f"{path} changed during this run, so the next run plays its games again."
        click.echo(printable(told), err=True)
