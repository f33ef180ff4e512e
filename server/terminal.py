"""How a command prints what others wrote, and how it fails."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import click
import trio

from ..protocol.client import Refusal, Unreachable
from ..protocol.nurseries import first_error
from ..protocol.terminal import INTERRUPTED, printable

T = TypeVar("T")
__all__ = ["INTERRUPTED", "printable", "run"]


def run(main: Callable[[], Awaitable[T]], *expected: type[Exception]) -> T:
    """Run trio. A refusal, an absent arena or an `expected` error ends the command in one line."""
    try:
        return trio.run(main)
    except BaseException as raised:
        error = first_error(raised)
        if isinstance(error, KeyboardInterrupt):
            raise SystemExit(INTERRUPTED) from None
        if isinstance(error, (click.ClickException, BrokenPipeError)):  # `| head` ends quietly
            raise error from None
        if isinstance(error, (Refusal, Unreachable, PermissionError, *expected)):
            raise click.ClickException(printable(str(error))) from None
        raise
