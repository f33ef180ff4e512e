"""Slows down callers that ask too much, so that they delay nobody else."""

from weakref import WeakValueDictionary

import trio
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ...actors.base.limits import Limiter
from ...protocol import wire
from ...protocol.contests.pairing import network_of
from ...protocol.errors import Refusal
from .visits import Visit, visit_of

_PAUSE_SECONDS = 0.005
# What an HTTP request costs the server, in calls over a websocket.
_HTTP_COST = 8
# These paths may serve the operator or a seated player, and only the core can tell who asks.
_NEVER_TURNED_AWAY = ("/healthz", "/metrics", "/ops", "/arena/play", "/rpc", "/mcp")


class Throttle:
    """Pauses callers that flood. The more there are, the longer each waits, to bound their sum."""

    def __init__(self) -> None:
        self._waiting = 0

    async def pause(self) -> None:
        self._waiting += 1
        try:
            await trio.sleep(min(self._waiting * _PAUSE_SECONDS, 1))
        finally:
            self._waiting -= 1


class PacedApp:
    """Counts each HTTP request against its network's rate, even one that never reaches the core."""

    def __init__(self, app: ASGIApp, limiter: Limiter) -> None:
        self._app = app
        self._limiter = limiter
        self._turnstiles: WeakValueDictionary[object, trio.Lock] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app, visit = self._app, visit_of(scope)
        if not self._limiter.is_exempt(visit.address):
            try:
                await self._admit(visit)
            except Refusal as refusal:
                body = wire.write_error(None, refusal)
                app = Response(body, 429, {"retry-after": "1"}, "application/json")
        await app(scope, receive, send)

    async def _admit(self, visit: Visit) -> None:
        limiter = self._limiter
        # A first visit needs dozens of static files, and a browser does not ask for one twice.
        is_free = visit.path.startswith("/static/")
        is_ahead = limiter.is_ahead_of_its_rate(visit.address)
        # Uncounted requests never put their network ahead of its rate, so they must always queue.
        if is_ahead or is_free or visit.slot.is_over_limit:
            await self._wait_in_line(visit, is_ahead)
        if is_free:
            return
        try:
            if visit.slot.is_over_limit:
                raise limiter.too_many_sockets()
            limiter.admit_network(visit.address, _HTTP_COST)
        except Refusal:
            if visit.path not in _NEVER_TURNED_AWAY:
                raise
            visit.is_past_limit = True

    async def _wait_in_line(self, visit: Visit, is_ahead: bool) -> None:
        """Start a network's requests one at a time, with a pause between them if it has many."""
        # Health checks, and callers with keys, do not queue behind a crowd of readers.
        has_key = b"authorization" in visit.headers
        line = network_of(visit.address), visit.path == "/healthz", has_key
        turnstile = self._turnstiles.setdefault(line, trio.Lock())
        is_crowded = is_ahead or turnstile.locked()
        async with turnstile:
            pause = _HTTP_COST / self._limiter.limits.network_requests_per_second
            await trio.sleep(min(pause, _PAUSE_SECONDS) if is_crowded else 0)
