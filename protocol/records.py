"""The payload of a signed record: the final public view, and what it takes to replay it."""

from collections.abc import Collection
from typing import Any

import msgspec

from .engine.audiences import Audiences
from .signing import unverified_payload
from .views import REMOVED_NAME, Heading

FORMAT = 1
_HEADING_CHARACTERS = 16_384  # of base64: ample for eight players
_read_heading = msgspec.json.Decoder(Heading).decode


def make_record(audiences: Audiences, seed: bytes) -> dict[str, Any]:
    """Built from public types alone. The values are ready for `wire.encode`."""
    game, setup = audiences.game, audiences.game.setup
    players = audiences.players()
    for player in players:  # a record always has these two
        player.forfeited, player.resigned_in = bool(player.forfeited), player.resigned_in or None
    record = {
        "format": FORMAT,
        "game_id": setup.game_id,
        "game": setup.game,
        "kind": setup.kind,
        "tournament_id": setup.tournament_id,
        "state": game.state,
        "started_at": setup.started_at,
        "ended_at": audiences.ended_at,
        "end_reason": game.end_reason,
        "players": players,
        "watching": 0,
        "seq": audiences.seq,
        "seed_hash": setup.seed_hash,
        "seed": seed.hex(),
        "settings": setup.settings,
        "deck": setup.deck,
        "history": audiences.recorded_history(),
        "open": None,
        "amended": bool(audiences.removed),
    }
    if setup.engine > 1:
        record |= {"engine": setup.engine, "rules": setup.rules}
    return record


def heading_of(jws: str) -> Heading:
    """Of a record of our own. It ends before `seq`, so a long game's turns are not decoded."""
    if len(jws) > 2 * _HEADING_CHARACTERS:
        start = unverified_payload(jws[: jws.index(".") + 1 + _HEADING_CHARACTERS])
        heading, is_whole, _ = start.partition(b',"seq":')
        if is_whole:
            return _read_heading(heading + b"}")
    return _read_heading(unverified_payload(jws))


def hide_removed(record: dict[str, Any], seats: Collection[int]) -> None:
    """Erase all that the players in these seats wrote, from a record that has been decoded."""
    for seat in seats:
        record["players"][seat].update(name=REMOVED_NAME, model=None)
        for entry in record["history"]:
            if "messages" in entry:
                entry["messages"][seat] = None
        record["amended"] = True
