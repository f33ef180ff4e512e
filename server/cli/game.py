"""`anthill game`: write a game of your own, and check it."""

import re
from pathlib import Path
from string import Template

import click

from ...protocol.games.catalogue import OFFICIAL
from ...protocol.plugins.check import check_play
from ...protocol.plugins.declaration import name_fault
from ...protocol.plugins.loading import BadGame, check_restarts, load_game
from ...protocol.terminal import printable

_TEMPLATES = Path(__file__).parent / "data"


@click.group()
def command() -> None:
    """Write a game of your own, and check it.

    \b
        anthill game new chicken
        anthill game check chicken.toml
    """


@command.command()
@click.argument("name")
@click.option("--python", "in_python", is_flag=True, help="Three seats and talk, in Python.")
def new(name: str, in_python: bool) -> None:
    """Write a working game to NAME.toml, or with --python to NAME.py.

    NAME may be a path, as in games/chicken.toml.
    """
    path = Path(name)
    if path.suffix not in (".toml", ".py"):
        path = Path(f"{name}.py" if in_python else f"{name}.toml")
    game = path.stem.replace("_", "-")
    if fault := name_fault(game):
        raise click.BadParameter(fault, param_hint="NAME")
    title = game.replace("-", " ").title()
    template = Template((_TEMPLATES / f"game{path.suffix}.txt").read_text(encoding="utf-8"))
    text = template.substitute(name=game, title=title, cls=re.sub(r"\W", "", title) + "Game")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise click.ClickException(printable(f"Cannot write {path}: {error.strerror}.")) from None
    click.echo(printable(f"Wrote {path}. Edit it, then run: anthill game check {path}"))
    click.echo(printable(f'To serve it, put this in the settings file: games = ["{path}"]'))


@command.command()
@click.argument("source", metavar="NAME-OR-FILE")
@click.option("--games", type=click.IntRange(1), default=200, show_default=True, help="To play.")
def check(source: str, games: int) -> None:
    """Play a game at random, and check it against the engine's contract."""
    try:
        rules = load_game(source, games=games)
        check_restarts(rules, source)
    except BadGame as error:
        raise click.ClickException(printable(str(error))) from None
    if source in OFFICIAL:  # loading does not try those
        check_play(rules, games)
    click.echo(printable(f"{rules.title} passed {games:,} games of random play:"))
    click.echo("- moves, points and lengths stay within their bounds")
    click.echo("- the same seed and moves give the same game, after a restart too")
    click.echo("- each record replays")
    click.echo("- no view shows a sealed answer or a hidden draw")
