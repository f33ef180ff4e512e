"""Who gets which events. Subscriptions belong to connections, so they outlast a rebuild."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Collection, Iterable
from functools import partial

import trio
from attrs import define

from ...protocol import results, wire
from ...store.journal import Journal
from .broadcast import LocalBroadcaster
from .calls import Broadcaster, Caller
from .profiles import Profile

_LOOK_SECONDS = 60
_CLOCK = "clock"  # broadcasters take it for the id of a game that never ends


class PlayerEvents(list[tuple[Collection[Caller], bytes]]):
    """One event as each of a game's players gets it, with that player's sockets."""

    __slots__ = ()

    def committed(self) -> None:
        for sockets, message in self:
            for caller in sockets:
                caller.send(message)

    def discarded(self) -> None:
        pass


@define
class _Subscription:
    """A change of subscription, queued in the journal with the events.

    A new watcher thus gets exactly the events that come after the view in its reply.
    """

    change: Callable[[], None]

    def committed(self) -> None:
        self.change()

    discarded = committed


class Feed:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._here = LocalBroadcaster()
        self.sockets: dict[bytes, tuple[Caller, ...]] = {}  # by the hash of their key
        self.watchers: dict[str, set[Caller]] = {}  # by game id
        self._broadcasters: dict[str, Counter[Broadcaster]] = {}
        # By game id: when each profile or address last looked without a socket, oldest first.
        self._looks: dict[str, OrderedDict[int | str, float]] = {}
        self._clock_followers: dict[Broadcaster, set[Caller]] = {}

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
        if game_id not in caller.watches:
            broadcaster = caller.edge or self._here
            caller.watches.add(game_id)
            self.watchers.setdefault(game_id, set()).add(caller)
            self._broadcasters.setdefault(game_id, Counter())[broadcaster] += 1
            self._journal.after_commit(_Subscription(partial(broadcaster.admit, caller, game_id)))

    def unwatch(self, caller: Caller, game_id: str) -> None:
        if caller.watches and game_id in caller.watches:
            broadcaster = caller.edge or self._here
            caller.watches.remove(game_id)
            self.watchers[game_id].remove(caller)
            self._broadcasters[game_id] -= Counter([broadcaster])
            if not self.watchers[game_id]:
                del self.watchers[game_id], self._broadcasters[game_id]
            self._journal.after_commit(_Subscription(partial(broadcaster.dismiss, caller, game_id)))

    def follow_clock(self, caller: Caller) -> None:
        broadcaster = caller.edge or self._here
        if caller not in (followers := self._clock_followers.setdefault(broadcaster, set())):
            followers.add(caller)
            self._journal.after_commit(_Subscription(partial(broadcaster.admit, caller, _CLOCK)))

    def _unfollow_clock(self, caller: Caller) -> None:
        broadcaster = caller.edge or self._here
        if caller in (followers := self._clock_followers.get(broadcaster, set())):
            followers.remove(caller)
            if not followers:
                del self._clock_followers[broadcaster]
            self._journal.after_commit(_Subscription(partial(broadcaster.dismiss, caller, _CLOCK)))

    def tell_clock(self, reading: results.Clock) -> None:
        message = wire.write_event("clock", reading)
        for broadcaster in self._clock_followers:
            self._journal.then(partial(broadcaster.show, _CLOCK, message, ()))

    def note_look(self, game_id: str, who: int | str) -> None:
        """Counts someone with no socket as a spectator of a live game, for the next minute."""
        looks = self._looks.setdefault(game_id, OrderedDict())
        looks[who] = trio.current_time()
        looks.move_to_end(who)

    def count_spectators(self, game_id: str, players: Iterable[Profile]) -> int:
        count = 0
        if watchers := self.watchers.get(game_id):
            own = [socket for p in players for socket in self.sockets.get(p.key_hash, ())]
            count = len(watchers) - len(watchers.intersection(own))
        if looks := self._looks.get(game_id):
            too_old = trio.current_time() - _LOOK_SECONDS
            while looks and next(iter(looks.values())) < too_old:
                looks.popitem(last=False)
            count += len(looks)
        return count

    def forget_caller(self, caller: Caller) -> None:
        """Ends a caller's subscriptions. It keeps its key, for calls that it has sent."""
        key_hash = caller.key_hash
        self.log_in(caller, None)
        caller.gets_events, caller.key_hash = False, key_hash
        self._unfollow_clock(caller)
        for game_id in list(caller.watches or ()):
            self.unwatch(caller, game_id)

    def forget_game(self, game_id: str) -> None:
        """Drops a game's watchers. Call this once the game's last event has gone out."""
        self._looks.pop(game_id, None)
        for caller in self.watchers.pop(game_id, ()):
            assert caller.watches is not None
            caller.watches.remove(game_id)
        for broadcaster in self._broadcasters.pop(game_id, ()):
            broadcaster.close(game_id)

    def tell_watchers(self, game_id: str, message: bytes, told: PlayerEvents) -> None:
        """A socket that both plays and watches gets an event once, as the player."""
        skip = [caller for sockets, _ in told for caller in sockets]
        for broadcaster in self._broadcasters[game_id]:
            self._journal.then(partial(broadcaster.show, game_id, message, skip))
