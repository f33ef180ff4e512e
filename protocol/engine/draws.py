"""Every random draw of a game, derived from its one secret seed.

A draw is the 8-byte BLAKE2b of "purpose:turn:seat", keyed with the seed, read big-endian.
"""

import hashlib
from functools import lru_cache

SEED_BYTES = 32
_SPAN = 2**64


def hash_seed(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


@lru_cache(maxsize=1024)
def _label(purpose: str, turn: int, seat: int) -> bytes:
    return f"{purpose}:{turn}:{seat}".encode()


class Draws:
    def __init__(self, seed: bytes) -> None:
        self._keyed = hashlib.blake2b(digest_size=8, key=seed)

    def number(self, purpose: str, turn: int = 0, seat: int = 0) -> int:
        hasher = self._keyed.copy()
        hasher.update(_label(purpose, turn, seat))
        return int.from_bytes(hasher.digest())

    def below(self, count: int, purpose: str, turn: int = 0, seat: int = 0) -> int:
        return self.number(purpose, turn, seat) * count // _SPAN

    def happens(self, chance: float, purpose: str, turn: int = 0, seat: int = 0) -> bool:
        return self.number(purpose, turn, seat) < chance * _SPAN

    def happens_to(self, chance: float, purpose: str, turn: int, seats: int) -> tuple[int, ...]:
        """Those of so many seats for which it happens."""
        return tuple([seat for seat in range(seats) if self.happens(chance, purpose, turn, seat)])
