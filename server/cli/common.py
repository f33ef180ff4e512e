"""What the commands share: options, and how they fail."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

import click
import trio

from ...protocol.client import DEFAULT_URL, Refusal, Unreachable
from ...protocol.nurseries import first_error

T = TypeVar("T")
DEFAULT_DATA = Path("anthill-data")
DEMO_DATA = Path("anthill-demo")
INTERRUPTED = 130

url_option = click.option(
    "--url", default=DEFAULT_URL, envvar="ANTHILL_URL", show_default=True, help="The arena."
)
data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=DEFAULT_DATA,
    show_default=True,
    help="The arena's data folder.",
)
key_file_option = click.option(
    "--key-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where the profile's key is kept; made if it is not there. Give each agent its own.",
)


def printable(text: str) -> str:
    """Text from elsewhere, made unable to control the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def run(main: Callable[[], Awaitable[T]], *expected: type[Exception]) -> T:
    """Run trio. A refusal, an absent arena or an `expected` error ends the command in one line."""
    try:
        return trio.run(main)
    except BaseException as raised:
        error = first_error(raised)
        if isinstance(error, KeyboardInterrupt):
            raise SystemExit(INTERRUPTED) from None
        if isinstance(error, (Refusal, Unreachable, PermissionError, *expected)):
            raise click.ClickException(printable(str(error))) from None
        if isinstance(error, click.ClickException):
            raise error from None
        raise
