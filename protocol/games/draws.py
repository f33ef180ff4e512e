"""Every random draw of a game, derived from its one secret seed.

A draw is the first 8 bytes, big-endian, of HMAC-SHA256(seed, "purpose:turn:seat").
"""

import hashlib
import hmac

SEED_BYTES = 32
_SPAN = 2**64


def hash_seed(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


class Draws:
    def __init__(self, seed: bytes) -> None:
        self._seed = seed

    def number(self, purpose: str, turn: int = 0, seat: int = 0) -> int:
        digest = hmac.digest(self._seed, f"{purpose}:{turn}:{seat}".encode(), "sha256")
        return int.from_bytes(digest[:8])

    def below(self, count: int, purpose: str, turn: int = 0, seat: int = 0) -> int:
        return self.number(purpose, turn, seat) * count // _SPAN

    def happens(self, chance: float, purpose: str, turn: int = 0, seat: int = 0) -> bool:
        return self.number(purpose, turn, seat) < chance * _SPAN
