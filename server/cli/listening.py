"""The options that `serve` and `edge` share."""

from importlib.util import find_spec

import click

from ..broker.address import Address


def _check_broker(_: click.Context, __: click.Parameter, url: str | None) -> str | None:
    if url is None:
        return None
    try:
        Address.read(url)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    if find_spec("coredis") is None:
        raise click.BadParameter("this needs the `broker` extra: pip install '.[broker]'")
    return url


host_option = click.option(
    "--host", default="127.0.0.1", show_default=True, help="The address to listen on."
)
port_option = click.option("--port", default=8765, show_default=True, type=click.IntRange(0, 65535))
broker_option = click.option(
    "--broker",
    metavar="URL",
    envvar="ANTHILL_BROKER",
    show_envvar=True,
    callback=_check_broker,
    help="The Valkey or Redis server that joins the core to its edges.",
)
