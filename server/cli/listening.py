"""The options that `serve` and `edge` share."""

from importlib.util import find_spec
from urllib.parse import urlsplit

import click


def _check_broker(_: click.Context, __: click.Parameter, url: str | None) -> str | None:
    if url is None:
        return None
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole:
        raise click.BadParameter("write it as redis://[:PASSWORD@]HOST[:PORT], or rediss://…")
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
