"""MCP: `tools` is what it offers, `streamable` serves it at /mcp, and `bridge` on stdio.

The SDK takes about a second to import, so a server loads it at its first MCP request, in a thread.
"""

from typing import TYPE_CHECKING

import trio
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from ..cors import may_call_mcp
from ..gateway import Gateway
from ..rpc import refuse_too_big
from ..transport.visits import visit_of

if TYPE_CHECKING:
    from .streamable import Streamable


class Endpoint:
    """POST /mcp. The SDK's tasks run in `nursery`, until it is cancelled."""

    def __init__(self, gateway: Gateway, nursery: trio.Nursery) -> None:
        self._gateway = gateway
        self._nursery = nursery
        self._streamable: Streamable | None = None
        self._loading = trio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        settings, visit = self._gateway.settings, visit_of(scope)
        if len(visit.body) > settings.limits.message_bytes:
            return await refuse_too_big(self._gateway, send)
        if b"origin" in visit.headers:
            origin, *more = [value for name, value in scope["headers"] if name == b"origin"]
            if more or (origin and not may_call_mcp(origin.decode("latin-1"), settings)):
                return await Response("Invalid Origin header", 403)(scope, receive, send)
        streamable = self._streamable or await self._start()
        with visit.while_connected:
            await streamable.answer(scope, receive, send)

    async def _start(self) -> "Streamable":
        async with self._loading:
            if self._streamable is None:
                streamable = await trio.to_thread.run_sync(self._load)
                await self._nursery.start(streamable.run)
                self._streamable = streamable
            return self._streamable

    def _load(self) -> "Streamable":
        from .streamable import Streamable

        return Streamable(self._gateway)
