"""Who gets which events. Subscriptions belong to connections, so they outlast a rebuild."""

from collections.abc import Collection

from attrs import define

from ..protocol import wire
from ..store.journal import Journal
from .calls import Caller


@define
class _Event:
    """Its audience is fixed when it happens, so a snapshot and its subscription are one step."""

    message: bytes
    players: Collection[Caller] = ()
    watchers: Collection[Caller] = ()

    def committed(self) -> None:
        message = self.message
        for caller in self.players:
            caller.send(message)
        for caller in self.watchers:
            caller.send_broadcast(message)

    def discarded(self) -> None:
        pass


class Feed:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.sockets: dict[bytes, tuple[Caller, ...]] = {}  # by the hash of their key
        self.watchers: dict[str, set[Caller]] = {}  # by game id

    def log_in(self, caller: Caller, key_hash: bytes | None) -> None:
        if caller.gets_events:
            if (old := caller.key_hash) is not None:
                self.sockets[old] = tuple(c for c in self.sockets[old] if c is not caller)
                if not self.sockets[old]:
                    del self.sockets[old]
            if key_hash is not None:
                self.sockets[key_hash] = (*self.sockets.get(key_hash, ()), caller)
        caller.key_hash = key_hash

    def watch(self, caller: Caller, game_id: str) -> None:
        caller.watches = caller.watches or set()
        caller.watches.add(game_id)
        self.watchers.setdefault(game_id, set()).add(caller)

    def unwatch(self, caller: Caller, game_id: str) -> None:
        if caller.watches and game_id in caller.watches:
            caller.watches.remove(game_id)
            self.watchers[game_id].remove(caller)
            if not self.watchers[game_id]:
                del self.watchers[game_id]

    def forget_caller(self, caller: Caller) -> None:
        """Calls that it has sent still take effect under its key."""
        key_hash = caller.key_hash
        self.log_in(caller, None)
        caller.gets_events, caller.key_hash = False, key_hash
        for game_id in list(caller.watches or ()):
            self.unwatch(caller, game_id)

    def forget_game(self, game_id: str) -> None:
        for caller in list(self.watchers.get(game_id, ())):
            self.unwatch(caller, game_id)

    def tell_player(self, sockets: Collection[Caller], event: str, params: object) -> None:
        self._journal.after_commit(_Event(wire.write_event(event, params), sockets))

    def tell_watchers(self, watchers: Collection[Caller], event: str, params: object) -> None:
        self._journal.after_commit(_Event(wire.write_event(event, params), (), watchers))
