"""Writes the generated pages of the manual: python -m anthill.server.guides docs"""

from pathlib import Path

import click

from ...protocol.briefing import describe_arena
from ...protocol.client import DEFAULT_URL
from ...protocol.settings import Settings
from .texts import markdown

_NOTICE = (
    "<!-- Generated from server/guides/data/{}. "
    "To refresh it: python -m anthill.server.guides docs -->\n\n"
)


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def write_docs(folder: Path) -> None:
    """Write rules.md and methods.md into FOLDER, with the default settings."""
    for name in ("rules.md", "methods.md"):
        text = markdown(name, describe_arena(Settings()), DEFAULT_URL, is_served=False)
        (folder / name).write_text(_NOTICE.format(name) + text, encoding="utf-8")


if __name__ == "__main__":
    write_docs()
