"""Applies the rate and connection limits to calls.

The operator's calls get past the limits, and so do a seated player's: nobody may forfeit a game
because of what others on the same network send.
"""

import hmac
from collections.abc import Callable, Hashable

from attrs import define

from ..protocol import wire
from ..protocol.errors import Refusal
from ..protocol.keys import hash_key
from ..protocol.methods import METHODS, Method
from ..protocol.methods.reading import read_call
from ..store.folder import Folder
from .arena import Arena
from .base.calls import Caller
from .base.limits import Limiter
from .base.profiles import Profile

_KEYLESS_NEEDS_OF_PLAY = ("anthill_login", "anthill_about")


def is_operators_key(folder: Folder, caller: Caller, key_hash: bytes | None) -> bool:
    """At /metrics, and nowhere else, the metrics key counts as the operator's."""
    return hmac.compare_digest(key_hash or b"", folder.operator_key_hash) or (
        caller.is_scraper and hmac.compare_digest(key_hash or b"", folder.metrics_key_hash)
    )


@define(eq=False)
class Gate:
    """`arena` gives the running arena, if there is one."""

    _limiter: Limiter
    _folder: Folder
    _arena: Callable[[], Arena | None]

    def admit(self, caller: Caller, request: wire.Request | None) -> None:
        """Count a request, which is `None` if it could not be read. Raises `Refusal`."""
        name = request and request.method
        method = METHODS.get(name) if type(name) is str else None
        if caller.has_key and not caller.has_asked_about and name == "anthill_about":
            caller.has_asked_about = True  # a client needs the arena's id to find its key file
            return
        if caller.is_over_limit:
            key_hash = _key_hash(caller, request, method)
            if not (is_operators_key(self._folder, caller, key_hash) or self._seated(key_hash)):
                raise self._limiter.too_many_sockets()
            caller.is_over_limit = False
        is_change = method is not None and method.effect != "reads"
        try:
            self._limiter.admit_request(caller, is_change=is_change)
        except Refusal:
            key_hash = _key_hash(caller, request, method)
            if is_operators_key(self._folder, caller, key_hash):
                return
            if not (method and _is_for_play(method) and (profile := self._seated(key_hash))):
                raise
            # A seated player gets a few extra calls each turn. Reads and moves are counted apart,
            # so polling cannot use up its move.
            self._limiter.reserve.take((profile.id, is_change, self._turns_of(profile)))

    def _seated(self, key_hash: bytes | None) -> Profile | None:
        """The key's profile, if it plays a game or waits for one."""
        arena = self._arena()
        if arena and (profile := arena.profiles.by_key_hash.get(key_hash or b"")):
            return profile if profile.tickets or arena.games.of(profile) else None
        return None

    def _turns_of(self, profile: Profile) -> tuple[Hashable, ...]:
        games = arena.games.of(profile) if (arena := self._arena()) else ()
        return tuple((actor.id, actor.game.turn, actor.game.phase) for actor in games)


def _is_for_play(method: Method) -> bool:
    return method.access == "player" or method.name in _KEYLESS_NEEDS_OF_PLAY


def _key_hash(caller: Caller, request: wire.Request | None, method: Method | None) -> bytes | None:
    if request is None or method is None:
        return None
    try:
        _, _, key = read_call(request)
    except Refusal:
        key = None
    return hash_key(key) if key else caller.key_hash
