from pathlib import Path

import click
from rich.console import Console

from ...lab.export.writing import Export
from ...protocol.client import connect
from ...protocol.views import GameName
from ..terminal import printable, run
from .options import url_option


@click.command()
@click.argument(
    "folder", type=click.Path(file_okay=False, path_type=Path), default="anthill-export"
)
@url_option
@click.option("--game", help="Only this game.")
@click.option("--tournament", "tournament_id", metavar="ID", help="Only this tournament.")
def command(folder: Path, url: str, game: GameName | None, tournament_id: str | None) -> None:
    """Write an arena's public games, turns and standings to FOLDER, as JSON Lines and CSV.

    Their signed records go beside them, so that `anthill verify FOLDER` can check the games.

    Example: anthill export data --url https://arena.example --game trust
    """

    async def export() -> int:
        async with connect(url) as client:
            folder.mkdir(parents=True, exist_ok=True)
            with Console(stderr=True).status("Reading games") as status:
                return await Export(client, game and game.strip().lower(), tournament_id).write(
                    folder, lambda total: status.update(f"{total:,} games so far")
                )

    total = run(export, OSError)
    click.echo(
        printable(f"Wrote {total:,} games to {folder}: games, turns, standings and records.")
    )
