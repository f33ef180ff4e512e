"""Slows down callers that ask too much, so that they delay nobody else."""

from weakref import WeakValueDictionary

import trio
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ...protocol import wire
from ...protocol.contests.pairing import network_of
from ...protocol.errors import Refusal
from .admission import Admission

_PAUSE_SECONDS = 0.005
# What an HTTP request costs the server, in calls over a websocket.
_HTTP_COST = 8
# The operator or a seated player may be asking, which only the core can tell.
_NEVER_TURNED_AWAY = ("/healthz", "/metrics", "/ops", "/arena/play", "/rpc", "/mcp")


class Throttle:
    """The more that flood, the longer each waits, so together they take a bounded share."""

    def __init__(self) -> None:
        self._waiting = 0

    async def pause(self) -> None:
        self._waiting += 1
        try:
            await trio.sleep(min(self._waiting * _PAUSE_SECONDS, 1))
        finally:
            self._waiting -= 1


class PacedApp:
    """A network's HTTP requests start one at a time, and count even if they miss the core."""

    def __init__(self, app: ASGIApp, admission: Admission) -> None:
        self._app = app
        self._admission = admission
        self._turnstiles: WeakValueDictionary[object, trio.Lock] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http":
            try:
                await self._admit(Request(scope))
            except Refusal as refusal:
                body = wire.write_error(None, refusal)
                app = Response(body, 429, {"retry-after": "1"}, "application/json")
        await app(scope, receive, send)

    async def _admit(self, request: Request) -> None:
        limiter, address = self._admission.limiter, self._admission.address_of(request)
        if limiter.is_exempt(address):
            return
        path: str = request.scope["path"]
        # Health checks, and callers with keys, do not queue behind a crowd of readers.
        line = network_of(address), path == "/healthz", "authorization" in request.headers
        turnstile = self._turnstiles.setdefault(line, trio.Lock())
        is_crowded = turnstile.locked() or limiter.is_ahead_of_its_rate(address)
        async with turnstile:
            pause = _HTTP_COST / limiter.limits.network_requests_per_second
            await trio.sleep(min(pause, _PAUSE_SECONDS) if is_crowded else 0)
        # A first visit needs dozens of static files, and a browser does not ask for one twice.
        if path.startswith("/static/"):
            return
        try:
            if request.state.slot.is_surplus:
                raise limiter.too_many_sockets()
            limiter.admit_network(address, _HTTP_COST)
        except Refusal:
            if path not in _NEVER_TURNED_AWAY:
                raise
            request.state.is_past_limit = True
