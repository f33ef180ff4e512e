"""Takes a well-formed `tools/call` straight to the core, as /rpc would.

The SDK starts a session and several tasks for each request, at many times the cost of a move. Here
a request passes only through the SDK's checks. If one of them fails, the SDK gets the request and
words the error. A test holds the replies of this file to those of the SDK.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from mcp import types
from mcp.server.streamable_http import check_accept_headers
from mcp.shared.inbound import InboundLadderRejection, classify_inbound_request
from mcp.types.methods import validate_client_request
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS
from msgspec import Raw
from starlette.requests import Request
from starlette.types import Scope

from ...protocol import wire
from ..gateway import Gateway
from ..transport.visits import Visit
from .listing import TOOLS
from .tools import marked_as_untrusted, method_params

_ROUTING_HEADERS = {
    name: name.encode() for name in ("mcp-protocol-version", "mcp-method", "mcp-name")
}
_DEFAULT_VERSION = types.DEFAULT_NEGOTIATED_VERSION


class ToolCall(NamedTuple):
    id: int | str
    name: str
    arguments: dict[str, Any]
    # Whether its MCP version has a handshake. Later ones need more fields in each result.
    has_handshake: bool


class _Reply(msgspec.Struct, gc=False):
    """The core's reply, of which one part is empty."""

    result: Raw = Raw()
    error: Raw = Raw()


_read_reply = msgspec.json.Decoder(_Reply).decode


def read_tool_call(scope: Scope, visit: Visit) -> ToolCall | None:
    """`None` for any request but a call that the SDK would pass to one of our tools."""
    headers = visit.headers
    if (
        len(headers) < len(scope["headers"])  # a header is repeated
        or headers.get(b"content-type", b"").partition(b";")[0] != b"application/json"
        or not _accepts_json(headers.get(b"accept", b""))
    ):
        return None
    routing = {
        name: headers[raw].decode("latin-1")
        for name, raw in _ROUTING_HEADERS.items()
        if raw in headers
    }
    version = routing.get("mcp-protocol-version", _DEFAULT_VERSION)
    try:
        request = types.JSONRPCRequest.model_validate_json(visit.body)
        if request.method != "tools/call":
            return None
        validate_client_request(request.method, version, request.params)
        call = types.CallToolRequestParams.model_validate(request.params, by_name=False)
    except ValueError:
        return None
    has_handshake = version in HANDSHAKE_PROTOCOL_VERSIONS
    if not has_handshake:
        body = {"method": request.method, "params": request.params}
        if isinstance(classify_inbound_request(body, headers=routing), InboundLadderRejection):
            return None
    if call.name not in TOOLS:
        return None
    return ToolCall(request.id, call.name, call.arguments or {}, has_handshake)


@lru_cache(maxsize=16)
def _accepts_json(accept: bytes) -> bool:
    return check_accept_headers(Request({"type": "http", "headers": [(b"accept", accept)]}))[0]


class Shortcut:
    def __init__(self, gateway: Gateway, server_info: dict[str, Any]) -> None:
        self._gateway = gateway
        self._stamp = {"resultType": "complete", "_meta": {types.SERVER_INFO_META_KEY: server_info}}

    async def answer(self, visit: Visit, call: ToolCall) -> bytes:
        """The JSON-RPC response. The core's result goes into it without being decoded."""
        message = wire.write_request(1, call.name, method_params(call.name, call.arguments))
        reply = _read_reply(await self._gateway.exchange(visit, message))
        value = marked_as_untrusted(bytes(reply.result) or b'{"error":%s}' % bytes(reply.error))
        result = {
            "content": [{"type": "text", "text": value.decode()}],
            "structuredContent": Raw(value),
            "isError": not reply.result,
        }
        return wire.write_result(call.id, result if call.has_handshake else result | self._stamp)
