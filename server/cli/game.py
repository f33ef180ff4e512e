"""`anthill game`: write a game of your own, and check it."""

import re
from pathlib import Path
from string import Template

import click

from ...protocol.plugins.declaration import name_fault
from ...protocol.plugins.loading import SHIPPED, BadGame, check_restarts, load_game, shipped_file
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
@click.option("--from", "original", type=click.Choice(SHIPPED), help="Copy a shipped game.")
def new(name: str, in_python: bool, original: str | None) -> None:
    """Write a working game to NAME.toml, or with --python to NAME.py.

    NAME may be a path, as in games/chicken.toml.
    """
    path = Path(name)
    if original:
        path = path.with_suffix(shipped_file(original).suffix)
    if path.suffix not in (".toml", ".py"):
        path = Path(f"{name}.py" if in_python else f"{name}.toml")
    game = path.stem.replace("_", "-")
    if fault := name_fault(game):
        raise click.BadParameter(fault, param_hint="NAME")
    title = game.replace("-", " ").title()
    text = _copy_of(original, game, title) if original else _example(path.suffix, game, title)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise click.ClickException(printable(f"Cannot write {path}: {error.strerror}.")) from None
    click.echo(printable(f"Wrote {path}. Edit it, then run: anthill game check {path}"))
    click.echo(printable(f'To serve it, put this in the settings file: games = ["{path}"]'))


def _example(suffix: str, name: str, title: str) -> str:
    template = Template((_TEMPLATES / f"game{suffix}.txt").read_text(encoding="utf-8"))
    return template.substitute(name=name, title=title, cls=re.sub(r"\W", "", title) + "Game")


def _copy_of(original: str, name: str, title: str) -> str:
    text = shipped_file(original).read_text(encoding="utf-8")
    text = text.replace("from . import", "from anthill.protocol.games import")
    for key, value in ("name", name), ("title", title):
        text = re.sub(rf'(?m)^( *{key} = )".*"$', rf'\1"{value}"', text, count=1)
    return text


@command.command()
@click.argument("source", metavar="NAME-OR-FILE")
@click.option("--games", type=click.IntRange(1), default=200, show_default=True, help="To play.")
def check(source: str, games: int) -> None:
    """Play a game at random, and check it against the engine's contract."""
    click.echo(
        f"Playing {games:,} games. With many seats or secrets, that takes a minute.", err=True
    )
    try:
        rules = load_game(source, games=games)
        check_restarts(rules, source)
    except BadGame as error:
        raise click.ClickException(printable(str(error))) from None
    click.echo(printable(f"{rules.title} passed {games:,} games of random play:"))
    click.echo("- moves, points and lengths stay within their bounds")
    click.echo("- the same seed and moves give the same game, after a restart too")
    click.echo("- each record replays")
    click.echo("- no view, event or score shows more than the rules let its audience see")
