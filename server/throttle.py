"""Slows down callers that are past their limits, so that refusing them stays cheap."""

import trio
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ..protocol import wire
from ..protocol.errors import Refusal
from .addresses import Admission

_PAUSE_SECONDS = 0.005
# What an HTTP request costs the server, in calls over a websocket.
_HTTP_COST = 8


class Throttle:
    """The more that flood, the longer each waits, so together they take a bounded share."""

    def __init__(self) -> None:
        self._waiting = 0

    async def pause(self, cost: int = 1) -> None:
        self._waiting += cost
        try:
            await trio.sleep(min(self._waiting * _PAUSE_SECONDS, cost))
        finally:
            self._waiting -= cost


def limited(app: ASGIApp, admission: Admission) -> ASGIApp:
    """Count every HTTP request against its network, whether or not it reaches the core."""
    throttle = Throttle()

    async def limited_app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        request = Request(scope)
        # A first visit needs dozens of static files, and a browser does not ask for one twice.
        is_static = scope["path"].startswith("/static/")
        try:
            admission.limiter.admit_network(
                admission.address_of(request), 1 if is_static else _HTTP_COST
            )
        except Refusal as refusal:
            await throttle.pause(_HTTP_COST)
            if not is_static:
                body, headers = wire.write_error(None, refusal), {"retry-after": "1"}
                return await Response(body, 429, headers, "application/json")(scope, receive, send)
        await app(scope, receive, send)

    return limited_app
