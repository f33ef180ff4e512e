"""Every random draw of a game, derived from its one secret seed.

A draw is the 8-byte BLAKE2b of "purpose:turn:seat", keyed with the seed, read big-endian.
"""

import hashlib

SEED_BYTES = 32
_SPAN = 2**64


def hash_seed(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


class Draws:
    def __init__(self, seed: bytes) -> None:
        self._seed = seed

    def number(self, purpose: str, turn: int = 0, seat: int = 0) -> int:
        label = f"{purpose}:{turn}:{seat}".encode()
        return int.from_bytes(hashlib.blake2b(label, digest_size=8, key=self._seed).digest())

    def below(self, count: int, purpose: str, turn: int = 0, seat: int = 0) -> int:
        return self.number(purpose, turn, seat) * count // _SPAN

    def happens(self, chance: float, purpose: str, turn: int = 0, seat: int = 0) -> bool:
        return self.number(purpose, turn, seat) < chance * _SPAN
