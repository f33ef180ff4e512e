"""Sends a game's events to the watchers whose sockets this process holds."""

from collections.abc import Collection

from .calls import Caller


class LocalBroadcaster:
    """The `Broadcaster` for sockets on the core's own port, or for those of one edge."""

    def __init__(self) -> None:
        self._watchers: dict[str, set[Caller]] = {}
        self._games: dict[Caller, tuple[str, ...]] = {}

    def admit(self, caller: Caller, game_id: str) -> None:
        self._watchers.setdefault(game_id, set()).add(caller)
        self._games[caller] = (*self._games.get(caller, ()), game_id)

    def dismiss(self, caller: Caller, game_id: str) -> None:
        if caller in (watchers := self._watchers.get(game_id, set())):
            watchers.remove(caller)
            if not watchers:
                del self._watchers[game_id]
            if others := tuple(other for other in self._games.pop(caller) if other != game_id):
                self._games[caller] = others

    def dismiss_everywhere(self, caller: Caller) -> None:
        for game_id in self._games.get(caller, ()):
            self.dismiss(caller, game_id)

    def close(self, game_id: str) -> None:
        for caller in list(self._watchers.get(game_id, ())):
            self.dismiss(caller, game_id)

    def show(self, game_id: str, message: bytes, skip: Collection[Caller]) -> None:
        for caller in self._watchers.get(game_id, ()):
            if caller not in skip:
                caller.send_broadcast(message)
