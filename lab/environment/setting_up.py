"""An environment's game, seats and seeds, from what its caller gives."""

import hashlib
import os
import secrets
from collections.abc import Mapping
from operator import index
from typing import Any

from attrs import asdict

from ...protocol.briefing import settings_for
from ...protocol.engine.draws import SEED_BYTES
from ...protocol.engine.rules import Rules
from ...protocol.engine.setup import Seat
from ...protocol.plugins.loading import load_game
from ...protocol.settings import GameSettings, Settings
from ...protocol.shapes import shape
from ...protocol.views import seat_name
from ..experiments.planning.game_settings import chances, changed

GameSource = str | os.PathLike[str] | Rules


def game_with(game: GameSource, changes: Mapping[str, Any]) -> tuple[Rules, GameSettings]:
    """`changes` are to the game's own settings, or to the arena's chances. Raises `ValueError`."""
    rules = game if isinstance(game, Rules) else load_game(os.fspath(game))
    usual = settings_for(rules, Settings())
    known = [*dict.fromkeys([*rules.settings, *chances(rules, usual)])]
    if unknown := [name for name in changes if name not in known]:
        listed = ", ".join(known) or "none"
        raise ValueError(f"{unknown[0]}: {rules.name} has no such setting (it has: {listed})")
    own = {name: value for name, value in changes.items() if name in rules.settings}
    arenas = {name: value for name, value in changes.items() if name not in own}
    return changed(rules, own), shape(asdict(usual) | arenas, type(usual))


def seats_with(rules: Rules, opponents: Mapping[str, str]) -> list[Seat]:
    """`opponents` has a built-in strategy for each house seat. Raises `ValueError`."""
    names = list(map(seat_name, range(rules.seats)))
    for name, strategy in opponents.items():
        if name not in names:
            raise ValueError(f"opponents: {name!r} is not one of {', '.join(names)}")
        if strategy not in rules.strategies:
            raise ValueError(f"opponents: {strategy!r} is not one of {', '.join(rules.strategies)}")
    if len(opponents) == len(names):
        raise ValueError("opponents: leave at least one seat to an agent")
    return [
        Seat(opponents[name], house=True, strategy=opponents[name])
        if name in opponents
        else Seat(name)
        for name in names
    ]


def next_seed(given: int | None, last: bytes | None) -> bytes:
    """A game that is given no seed follows from the last one, so one seed repeats a whole run."""
    if given is not None:
        if not 0 <= index(given) < 256**SEED_BYTES:
            raise ValueError(f"A seed is a whole number from 0 to 2**{8 * SEED_BYTES} - 1.")
        return index(given).to_bytes(SEED_BYTES)
    if last is None:
        return secrets.token_bytes(SEED_BYTES)
    # Not SHA-256, which would make the next seed equal to the `seed_hash` that every view shows.
    return hashlib.blake2b(last, digest_size=SEED_BYTES).digest()
