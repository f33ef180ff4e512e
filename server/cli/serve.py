import logging
import os
from pathlib import Path

import click
import trio

from ...actors.environment import Environment
from ...protocol.games.catalogue import Catalogue
from ...protocol.keys import OPERATOR_KEY
from ...protocol.plugins.loading import load_catalogue
from ...protocol.plugins.watchdog import watchdog
from ...protocol.settings import Settings
from ...protocol.shapes import read_toml
from ...store.errors import FolderError
from ...store.folder import open_folder
from .. import collector, demo, process
from ..app import CannotListen, open_server
from ..pages.commands import join_command, local_program
from ..terminal import printable, run
from .listening import broker_option, host_option, port_option
from .options import DEFAULT_DATA, DEMO_DATA

_EDGES_ONLY = "Players come through `anthill edge`, with the same --broker."


@click.command()
@host_option
@port_option
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"The data folder.  [default: {DEFAULT_DATA}, or {DEMO_DATA} with --demo]",
)
@click.option("--config", type=click.Path(path_type=Path), help="A settings file, in TOML.")
@click.option("--demo", "is_demo", is_flag=True, help="Short tournaments, and agents to play.")
@click.option(
    "--resume-games",
    is_flag=True,
    help="At the first start on a backup or a copy, resume its live games. Safe only if nobody has "
    "played since it was made.",
)
@click.option(
    "--void-games",
    is_flag=True,
    help="Void the live games that the start would not decide by itself: those of a copy, and "
    "those whose rules are missing.",
)
@broker_option
def command(
    host: str,
    port: int,
    data: Path | None,
    config: Path | None,
    is_demo: bool,
    resume_games: bool,
    void_games: bool,
    broker: str | None,
) -> None:
    """Run the arena, with its websocket, HTTP and MCP interfaces on one port.

    Example: anthill serve --data /var/lib/anthill --config arena.toml
    """
    if is_demo and broker:
        raise click.UsageError("The demo runs on one machine. Leave out --demo or --broker.")
    if resume_games and void_games:
        raise click.UsageError("Give --resume-games or --void-games, not both.")
    answer = "resume" if resume_games else "void" if void_games else None
    settings, games = _read_settings(config, demo.SETTINGS if is_demo else Settings())
    data = data or (DEMO_DATA if is_demo else DEFAULT_DATA)
    process.log_as_json(logging.WARNING if is_demo else logging.INFO)
    process.allow_many_sockets()
    collector.take_over()

    async def serve() -> None:
        with (
            trio.open_signal_receiver(*process.STOP_SIGNALS) as stops,
            open_folder(data, answer=answer, witnesses=_witnesses()) as folder,
        ):
            environment = Environment(folder, settings, games, broker=broker)
            async with open_server(environment, host, port) as server:
                click.echo(f"Anthill Arena is serving at {server.url}")
                click.echo(f"The operator's key is in {data / OPERATOR_KEY}")
                click.echo(_EDGES_ONLY if broker else _invitation(server.url))
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(collector.collect)
                    if is_demo:
                        nursery.start_soon(demo.run_demo, server.url, data, games, click.echo)
                    await anext(stops)
                    nursery.cancel_scope.cancel()

    with watchdog():
        run(serve, FolderError, CannotListen)


def _read_settings(config: Path | None, defaults: Settings) -> tuple[Settings, Catalogue]:
    try:
        settings = read_toml(config, Settings, defaults) if config else defaults
        return settings, load_catalogue(settings, config.parent if config else Path())
    except ValueError as error:
        raise click.ClickException(printable(str(error))) from None


def _witnesses() -> Path | None:
    try:
        return Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state", "anthill").expanduser()
    except RuntimeError:  # a container's user may have no home
        return None


def _invitation(url: str) -> str:
    return (
        f"To take a seat yourself, open {url}/arena/play\n"
        f"To enter an agent, run this in another terminal:\n  {join_command(local_program(), url)}"
    )
