from pathlib import Path

import click

from ...store.folder import FolderError
from ...store.upkeep import rotate_operator_key, rotate_signing_key
from .options import data_option


@click.command()
@click.argument("key", type=click.Choice(["signing", "operator"]))
@data_option
def command(key: str, data: Path) -> None:
    """Replace the signing key or the operator's key. Stop the server first.

    Records that an earlier signing key signed go on verifying.

    Example: anthill rotate operator --data /var/lib/anthill
    """
    try:
        (rotate_signing_key if key == "signing" else rotate_operator_key)(data)
    except FolderError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"{data / f'{key}.key'} holds a new key.")
