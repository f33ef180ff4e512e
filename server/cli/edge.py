import logging

import click
import trio

from ...protocol.nurseries import plain_nursery
from .. import collector, process
from ..app import CannotListen, open_edge
from ..terminal import run
from .listening import broker_option, host_option, port_option


@click.command()
@broker_option
@host_option
@port_option
def command(broker: str | None, host: str, port: int) -> None:
    """Serve players and pages for a core that runs with `serve --broker`. It holds no state.

    Example: anthill edge --broker redis://127.0.0.1:6379 --port 8770
    """
    if broker is None:
        raise click.UsageError("Name the core's broker with --broker.")
    process.log_as_json(logging.INFO)
    process.allow_many_sockets()
    collector.take_over()

    async def serve() -> None:
        with trio.open_signal_receiver(*process.STOP_SIGNALS) as stops:
            async with open_edge(broker, host, port) as url, plain_nursery() as nursery:
                nursery.start_soon(collector.collect)
                click.echo(f"Anthill Arena is serving at {url} as an edge")
                await anext(stops)

    run(serve, CannotListen)
