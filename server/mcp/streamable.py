"""MCP over streamable HTTP. It keeps no sessions, so any server can take any request."""

import logging
import sys
from typing import Any, NoReturn

import trio
from attrs import frozen
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from ...protocol import wire
from ...protocol.results import About
from ..gateway import Gateway
from ..rpc import send_json
from ..transport.visits import visit_of
from .shortcut import Shortcut, read_tool_call
from .tools import make_server

logger = logging.getLogger(__name__)

# The SDK warns of each bad request, so any stranger could fill the log.
logging.getLogger("mcp").setLevel(logging.ERROR)


@frozen
class _RequestAccess:
    gateway: Gateway
    request: Any

    @property
    def has_key(self) -> bool:
        return bool(visit_of(self.request.scope).key)

    async def about(self) -> About:
        return wire.load(await self.call("anthill_about", {}), About)

    async def call(self, method: str, params: dict[str, Any]) -> Any:
        return await self.gateway.call(self.request, method, params)


class Streamable:
    """Answers requests while `run` is running. Its caller checks their size and origin."""

    _sdk: StreamableHTTPSessionManager

    def __init__(self, gateway: Gateway) -> None:
        self._server = make_server(lambda context: _RequestAccess(gateway, context.request))
        self._shortcut = Shortcut(gateway, self._server.server_info_stamp)

    async def run(self, task_status: trio.TaskStatus[None]) -> NoReturn:
        """If one of the SDK's tasks fails, the SDK is started again, and the arena plays on."""
        while True:
            self._sdk = StreamableHTTPSessionManager(
                self._server, stateless=True, json_response=True, max_request_body_size=sys.maxsize
            )
            try:
                async with self._sdk.run():
                    task_status.started()
                    task_status = trio.TASK_STATUS_IGNORED
                    await trio.sleep_forever()
            except Exception:
                logger.exception("the MCP SDK failed")

    async def answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        visit = visit_of(scope)
        if call := read_tool_call(scope, visit):
            await send_json(send, 200, await self._shortcut.answer(visit, call))
        else:
            await self._sdk.handle_request(scope, receive, send)
