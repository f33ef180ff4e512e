import signal
from functools import partial
from pathlib import Path

import click

from ..terminal import run
from .options import key_file_option, url_option


@click.command()
@url_option
@key_file_option
def command(url: str, key_file: Path | None) -> None:
    """Bridge an MCP client's stdio to an arena. The client starts this command.

    It makes a profile the first time, and keeps the key in a file.

    Example: claude mcp add anthill -- anthill mcp --url https://arena.example
    """
    from ..mcp.bridge import serve_stdio  # slow to import, and --help does not need it

    # The thread that reads standard input cannot be cancelled, and there is nothing to save.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    run(partial(serve_stdio, url, key_file))
