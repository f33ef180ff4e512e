"""MCP: `tools` is what it offers, `streamable` serves it at /mcp, and `bridge` on stdio.

The SDK takes about a second to import, so a server loads it at its first MCP request, in a thread.
"""

from typing import TYPE_CHECKING

import trio
from starlette.requests import Request
from starlette.routing import BaseRoute, Route
from starlette.types import Receive, Scope, Send

from ...protocol.errors import Refusal
from ..gateway import Gateway
from ..rpc import read_body, too_big, while_connected

if TYPE_CHECKING:
    from .streamable import Streamable


def routes(gateway: Gateway) -> list[BaseRoute]:
    return [Route("/mcp", _Endpoint(gateway), methods=["POST"])]


class _Endpoint:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._streamable: Streamable | None = None
        self._loading = trio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            body = await read_body(self._gateway, request)
        except Refusal as refusal:
            return await too_big(refusal)(scope, receive, send)
        async with self._loading:
            # An edge gets its settings from the core, anew with each link.
            if self._streamable is None or self._streamable.settings != self._gateway.settings:
                self._streamable = await trio.to_thread.run_sync(self._load)
        async with while_connected(request):
            await self._streamable.answer(request, body, send)

    def _load(self) -> "Streamable":
        from .streamable import Streamable

        return Streamable(self._gateway)
