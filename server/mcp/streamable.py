"""MCP over streamable HTTP. It keeps no sessions, so any server can take any request."""

import logging
from typing import Any

import trio
from attrs import frozen
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.types import Message, Send

from ...protocol import wire
from ...protocol.results import About
from ..cors import mcp_origins
from ..gateway import Gateway
from ..transport.admission import bearer_key
from .tools import make_server

_PASSES_TO_END = 30

# The SDK warns of each bad request, so any stranger could fill the log.
logging.getLogger("mcp").setLevel(logging.ERROR)


@frozen
class _RequestAccess:
    gateway: Gateway
    request: Any

    @property
    def has_key(self) -> bool:
        return bool(bearer_key(self.request.headers.get("authorization")))

    async def about(self) -> About:
        return wire.load(await self.call("anthill_about", {}), About)

    async def call(self, method: str, params: dict[str, Any]) -> Any:
        return await self.gateway.call(self.request, method, params)


class Streamable:
    def __init__(self, gateway: Gateway) -> None:
        self._server = make_server(lambda context: _RequestAccess(gateway, context.request))
        self.settings = gateway.settings
        # An arena goes by any host name, but other sites' scripts are refused, as MCP requires.
        origins = mcp_origins(gateway.settings)
        self._security = TransportSecuritySettings(validate_host=False, allowed_origins=origins)

    async def answer(self, request: Request, body: bytes, send: Send) -> None:
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive() -> Message:
            return unread.pop() if unread else await trio.sleep_forever()

        end: list[Message] = []  # sending it ends the request, and cancels what is left of it

        async def send_all_but_the_end(message: Message) -> None:
            if message["type"] == "http.response.body" and not message.get("more_body"):
                end.append(message)
            else:
                await send(message)

        # A manager for each request: its tasks end with the request, and can fail no other.
        manager = StreamableHTTPSessionManager(
            self._server,
            stateless=True,
            json_response=True,
            security_settings=self._security,
            max_request_body_size=self.settings.limits.message_bytes,
        )
        async with manager.run():
            await manager.handle_request(request.scope, receive, send_all_but_the_end)
            await _let_children_end()
        del manager.asgi_app  # a cycle
        for message in end:
            await send(message)


async def _let_children_end() -> None:
    """Cancelling the SDK's task would leave hundreds of objects for a full garbage collection."""
    nurseries = trio.lowlevel.current_task().child_nurseries
    for _ in range(_PASSES_TO_END):
        if nurseries[-1].child_tasks:
            await trio.lowlevel.checkpoint()
