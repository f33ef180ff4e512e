"""The payload of a signed record: the final public view, and what it takes to replay it."""

from collections.abc import Collection
from typing import Any

from .engine.audiences import Audiences
from .families import family_of
from .views import REMOVED_NAME

FORMAT = 1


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
        "deck": (),
        "history": audiences.recorded_history(),
        "open": None,
        "amended": bool(audiences.removed),
    }
    if setup.engine > 1:
        record |= {"engine": setup.engine, "rules": setup.rules}
    if setup.material is not None:
        record["material"] = setup.material
    return family_of(setup.game).record(record)


def hide_removed(record: dict[str, Any], seats: Collection[int]) -> None:
    """Erase all that the players in these seats wrote, from a record that has been decoded."""
    for seat in seats:
        record["players"][seat].update(name=REMOVED_NAME, model=None)
        for entry in record["history"]:
            if "messages" in entry:
                entry["messages"][seat] = None
        record["amended"] = True
