"""POST /rpc, and the handling of a POST that /mcp shares with it."""

from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager, suppress

import msgspec
import trio
from msgspec import UNSET
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from ..protocol import wire
from ..protocol.errors import Refusal
from .gateway import Gateway


def routes(gateway: Gateway) -> list[BaseRoute]:
    async def rpc(request: Request) -> Response:
        try:
            message = await read_body(gateway, request)
        except Refusal as refusal:
            return too_big(refusal)
        reply = b""
        async with while_connected(request):
            reply = await gateway.exchange(request, message, has_reply=_has_reply(message))
        if getattr(request.state, "is_past_limit", False) and _is_rate_limited(reply):
            return _json(reply, 429, {"retry-after": "1"})
        return _json(reply) if reply else Response(status_code=204)

    return [Route("/rpc", rpc, methods=["POST"])]


async def read_body(gateway: Gateway, request: Request) -> bytes:
    """Raises `Refusal` past the limit on size. A body that is cut short or too slow ends early."""
    body, limits = b"", gateway.settings.limits
    with trio.move_on_after(limits.handshake_seconds), suppress(ClientDisconnect):
        async for chunk in request.stream():
            body += chunk
            if len(body) > limits.message_bytes:
                raise gateway.admission.too_big()
    return body


def too_big(refusal: Refusal) -> Response:
    return _json(wire.write_error(None, refusal), 413)


@asynccontextmanager
async def while_connected(request: Request) -> AsyncGenerator[None]:
    """Cancels the block if the caller hangs up, so that it stops counting as one of its waits."""

    async def cancel_on_disconnect() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(cancel_on_disconnect)
        yield
        nursery.cancel_scope.cancel()


def _has_reply(message: bytes) -> bool:
    try:
        return wire.read_request(message).id is not UNSET
    except Refusal:
        return True


def _is_rate_limited(reply: bytes) -> bool:
    error = msgspec.json.decode(reply or b"{}").get("error")
    return error is not None and wire.read_error(error).reason == "rate_limited"


def _json(body: bytes, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    headers = {"cache-control": "no-store"} | (headers or {})
    return Response(body, status, headers, "application/json")
