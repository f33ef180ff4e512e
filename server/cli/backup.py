from pathlib import Path

import click

from ...store.errors import FolderError
from ...store.upkeep import back_up
from .options import data_option


@click.command()
@click.argument("target", type=click.Path(path_type=Path))
@data_option
def command(target: Path, data: Path) -> None:
    """Copy the data folder to the new folder TARGET, while the arena serves or not.

    To restore, stop the server and start it with --data TARGET. That voids the games that were
    live, since their seeds may have been published after the backup.

    Example: anthill backup /backups/arena-monday --data /var/lib/anthill
    """
    try:
        back_up(data, target)
    except FolderError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"{target} holds a checked copy, with the secret keys. Keep it private.")
