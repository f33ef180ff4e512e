"""Bounds the output that is held for connections that do not read it."""

from collections import deque
from itertools import islice
from typing import Protocol

from attrs import Factory, define

from ...actors.base.limits import Limiter
from ...protocol.contests.pairing import network_of

_PIECES_PER_WRITE = 256


class Backlog:
    """One connection's unsent bytes. They are not copied, so a crowd shares those of an event."""

    def __init__(self, pieces: list[bytes]) -> None:
        self._pieces: deque[bytes] = deque()
        self.size = 0
        self.largest_piece = 0
        self.add(pieces)

    def add(self, pieces: list[bytes]) -> None:
        self._pieces += pieces
        self.size += sum(map(len, pieces))
        self.largest_piece = max(self.largest_piece, *map(len, pieces))

    def front(self) -> list[bytes]:
        return list(islice(self._pieces, _PIECES_PER_WRITE))

    def remove(self, sent: int) -> None:
        self.size -= sent
        while sent > 0:
            piece = self._pieces.popleft()
            if rest := piece[sent:]:
                self._pieces.appendleft(rest)
            sent -= len(piece)

    def clear(self) -> None:
        self._pieces.clear()
        self.size = 0


class Connection(Protocol):
    address: str  # it must not change while output is held

    def drop(self) -> None:
        """End the connection and free its output, without blocking."""


@define
class _Share:
    total: int = 0
    # Ordered by when each last read, longest ago first.
    sizes: dict[Connection, int] = Factory(dict)


class Backlogs:
    def __init__(self, limiter: Limiter) -> None:
        self._limiter = limiter
        self._shares: dict[str, _Share] = {}  # by network
        self.total = 0

    def hold(self, connection: Connection, size: int) -> None:
        """Note a connection's unsent bytes. Past a limit, drop those that read longest ago."""
        limiter, address = self._limiter, connection.address
        limits, network = limiter.limits, network_of(address)
        share = self._shares.get(network) or self._shares.setdefault(network, _Share())
        growth = size - share.sizes.get(connection, 0)
        if growth < 0:
            del share.sizes[connection]
        share.sizes[connection] = size
        share.total += growth
        self.total += growth
        if not (limiter.is_exempt(address) or limiter.is_proxy(address)):
            while share.total > max(limits.network_unsent_bytes, limits.unsent_bytes):
                self._drop_the_stalest(share)
        while self.total > max(limits.total_unsent_bytes, limits.unsent_bytes):
            self._drop_the_stalest(max(self._shares.values(), key=lambda share: share.total))

    def release(self, connection: Connection) -> None:
        network = network_of(connection.address)
        if (share := self._shares.get(network)) and connection in share.sizes:
            size = share.sizes.pop(connection)
            share.total -= size
            self.total -= size
            if not share.sizes:
                del self._shares[network]

    def _drop_the_stalest(self, share: _Share) -> None:
        stalest = next(iter(share.sizes))
        self.release(stalest)
        stalest.drop()
