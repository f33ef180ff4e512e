import logging
import shlex
import sys
from pathlib import Path

import click
import trio

from ...actors.arena import Surroundings, load_deck
from ...protocol.games.dilemmas import Deck
from ...protocol.keys import read_key
from ...protocol.settings import Settings
from ...protocol.shapes import read_toml
from ...store.folder import OPERATOR_KEY, FolderError, open_folder
from .. import demo, process
from ..app import CannotListen, open_server
from .common import DEFAULT_DATA, DEMO_DATA, printable, run


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8765, show_default=True, type=click.IntRange(0, 65535))
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"The data folder.  [default: {DEFAULT_DATA}, or {DEMO_DATA} with --demo]",
)
@click.option("--config", type=click.Path(path_type=Path), help="A settings file, in TOML.")
@click.option("--demo", "is_demo", is_flag=True, help="Short tournaments, and agents to play.")
def command(host: str, port: int, data: Path | None, config: Path | None, is_demo: bool) -> None:
    """Run the arena, with every door on one port.

    Example: anthill serve --data /var/lib/anthill --config arena.toml
    """
    settings, deck = _read_settings(config, demo.SETTINGS if is_demo else Settings())
    data = data or (DEMO_DATA if is_demo else DEFAULT_DATA)
    process.log_as_json(logging.WARNING if is_demo else logging.INFO)
    process.allow_many_sockets()

    async def serve() -> None:
        with trio.open_signal_receiver(*process.STOP_SIGNALS) as stops, open_folder(data) as folder:
            async with open_server(Surroundings(folder, settings, deck), host, port) as server:
                process.tune_collector()
                click.echo(_welcome(server.url, data, is_demo))
                async with trio.open_nursery() as nursery:
                    if is_demo:
                        key = read_key(data / OPERATOR_KEY)
                        nursery.start_soon(demo.run_demo, server.url, key, click.echo)
                    await anext(stops)
                    nursery.cancel_scope.cancel()

    run(serve, FolderError, CannotListen)


def _read_settings(config: Path | None, defaults: Settings) -> tuple[Settings, Deck]:
    try:
        if config is None:
            return defaults, load_deck()
        settings = read_toml(config, Settings, defaults)
        extra = settings.situations_file
        return settings, load_deck(config.parent / extra if extra else None)
    except ValueError as error:
        raise click.ClickException(printable(str(error))) from None


def _welcome(url: str, data: Path, is_demo: bool) -> str:
    # With its full path, the command needs no environment to be activated.
    play = shlex.join([str(Path(sys.argv[0]).absolute()), "play", "--url", url])
    return "\n".join(
        [
            f"Anthill Arena is serving at {url}",
            f"The operator's key is in {data / OPERATOR_KEY}",
            "To join in, run this in another terminal:",
            f"  {play} {'--games 3' if is_demo else '--practice'}",
        ]
    )
