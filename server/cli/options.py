"""The options that several commands share."""

from pathlib import Path

import click

from ...protocol.client import DEFAULT_URL

DEFAULT_DATA = Path("anthill-data")
DEMO_DATA = Path("anthill-demo")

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
