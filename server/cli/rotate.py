from pathlib import Path

import click

from ...store.errors import FolderError
from ...store.upkeep import rotate_bearer_key, rotate_signing_key
from .options import data_option


@click.command()
@click.argument("key", type=click.Choice(["signing", "operator", "metrics"]))
@data_option
def command(key: str, data: Path) -> None:
    """Replace the signing, operator's or metrics key. Stop the server first.

    Records that an earlier signing key signed go on verifying.

    Example: anthill rotate operator --data /var/lib/anthill
    """
    try:
        if key == "signing":
            rotate_signing_key(data)
        else:
            rotate_bearer_key(data, f"{key}.key")
    except FolderError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"{data / f'{key}.key'} holds a new key.")
