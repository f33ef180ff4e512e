"""Keeps a start with the wrong settings from voiding live games."""

from collections import Counter

from ...protocol import wire
from ...protocol.engine.setup import Setup
from ...protocol.games.catalogue import Catalogue, UnknownRules
from ...store.errors import FolderError
from ...store.folder import Folder


def require_rules(folder: Folder, catalogue: Catalogue) -> None:
    """Raises `FolderError` if a live game's rules are not here, unless it is to be voided."""
    if folder.answer == "void":
        return
    causes: Counter[str] = Counter()
    for row in folder.reads.live_games():
        if row.number > folder.history.void_through:
            try:
                catalogue.restore(row.game, wire.loads(row.setup, Setup).rules)
            except UnknownRules as error:
                causes[str(error)] += 1
    if causes:
        raise FolderError(
            f"Live games ({causes.total()}) cannot go on, as {' and '.join(causes)}. Start with "
            "the --config and the code that they began with, or with --void-games to void them."
        )
