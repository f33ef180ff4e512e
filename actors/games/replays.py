"""Holds the replay of an ended game to its signed record, which is the truth about it."""

from typing import Any

import msgspec

from ...protocol import wire
from ...protocol.engine.audiences import Audiences
from ...protocol.engine.game import Game
from ...protocol.engine.rules import BrokenRules
from ...protocol.records import make_record
from ...protocol.signing import unverified_payload

# A removal erases names and messages, and a later release may reword a turn's text.
_MAY_DIFFER = ("name", "model", "messages", "text")


def check_against_record(game: Game, seed: bytes, jws: str) -> None:
    """Raises `BrokenRules` if they differ, as after an edit that the rules' fingerprint missed."""
    signed = msgspec.json.decode(unverified_payload(jws))
    replayed = msgspec.json.decode(wire.encode(make_record(Audiences(game), seed)))
    for part in ("history", "players"):
        if len(signed[part]) != len(replayed[part]) or not all(
            map(_agree, signed[part], replayed[part])
        ):
            raise BrokenRules(f"its replay and its record differ in their {part}")


def _agree(signed: dict[str, Any], replayed: dict[str, Any]) -> bool:
    return all(signed.get(key) == replayed[key] for key in replayed.keys() - _MAY_DIFFER)
