"""The payload of a signed record: the final public view, and what it takes to replay it."""

from collections.abc import Collection
from typing import Any

from .games.audiences import Audiences
from .games.names import REMOVED_NAME

FORMAT = 1


def make_record(audiences: Audiences, seed: bytes) -> dict[str, Any]:
    """Built from public types alone. The values are ready for `wire.encode`."""
    game, setup = audiences.game, audiences.game.setup
    players = [
        {
            "name": player.name,
            "model": player.model,
            "house": player.house,
            "score": player.score,
            "pledged": player.pledged,
            "pledge_record": player.pledge_record,
            "forfeited": seat in game.left_after,
            "resigned_in": game.resigned_in.get(seat),
        }
        for seat, player in enumerate(audiences.players())
    ]
    return {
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
        "history": [game.rules.recorded_entry(turn) for turn in game.history],
        "open": None,
        "amended": bool(audiences.removed),
    }


def hide_removed(record: dict[str, Any], seats: Collection[int]) -> None:
    for seat in seats:
        record["players"][seat].update(name=REMOVED_NAME, model=None)
        record["amended"] = True
