"""Refuses a start with the wrong settings, which would otherwise void live games."""

from collections import Counter

import msgspec

from ...protocol import wire
from ...protocol.engine.setup import Stamp
from ...protocol.games.catalogue import Catalogue, UnknownRules
from ...store.errors import FolderError
from ...store.folder import Folder


class _Stamped(msgspec.Struct):
    """The `rules` field of a `Setup`, left as JSON, since thousands of games share a few stamps."""

    rules: msgspec.Raw = msgspec.Raw(b"null")


_read_stamped = msgspec.json.Decoder(_Stamped).decode


def require_rules(folder: Folder, catalogue: Catalogue) -> None:
    """Raises `FolderError` if a live game's rules are not here, unless it is to be voided."""
    if folder.answer == "void":
        return
    stamps = Counter(
        (row.game, bytes(_read_stamped(row.setup).rules))
        for row in folder.reads.live_games()
        if row.number > folder.history.void_through
    )
    causes: Counter[str] = Counter()
    for (game, stamp), count in stamps.items():
        try:
            catalogue.restore(game, None if stamp == b"null" else wire.loads(stamp, Stamp))
        except UnknownRules as error:
            causes[str(error)] += count
    if causes:
        raise FolderError(
            f"Live games ({causes.total()}) cannot go on, as {' and '.join(causes)}. Start with "
            "the --config and the code that they began with, or with --void-games to void them."
        )
