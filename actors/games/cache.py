"""The ended games that stay in memory, since loading one means replaying it."""

from collections import OrderedDict

from .game import GameActor
from .sizes import memory_of

_MOST_GAMES, _MOST_BYTES = 1024, 64 * 2**20


class GameCache:
    """The least recently used go first. The newest stays, however large it is."""

    def __init__(self) -> None:
        self._games: OrderedDict[int, tuple[GameActor, int]] = OrderedDict()  # by number
        self._bytes = 0

    def get(self, number: int) -> GameActor | None:
        if number not in self._games:
            return None
        self._games.move_to_end(number)
        return self._games[number][0]

    def add(self, actor: GameActor) -> None:
        self.discard(actor.row.number)
        size = memory_of(actor.game, len(actor.seats))
        while self._games and (len(self._games) >= _MOST_GAMES or self._bytes + size > _MOST_BYTES):
            self.discard(next(iter(self._games)))
        self._games[actor.row.number] = actor, size
        self._bytes += size

    def discard(self, number: int) -> None:
        self._bytes -= self._games.pop(number, (None, 0))[1]
