"""The plain HTTP door: POST /rpc."""

from contextlib import suppress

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
            return _json(wire.write_error(None, refusal), 413)
        reply = b""
        async with trio.open_nursery() as nursery:
            # A caller that hangs up should not go on counting as one of its profile's waits.
            nursery.start_soon(_cancel_on_disconnect, request, nursery.cancel_scope)
            reply = await gateway.exchange(request, message, has_reply=_has_reply(message))
            nursery.cancel_scope.cancel()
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


def _has_reply(message: bytes) -> bool:
    try:
        return wire.read_request(message).id is not UNSET
    except Refusal:
        return True


async def _cancel_on_disconnect(request: Request, scope: trio.CancelScope) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    scope.cancel()


def _json(body: bytes, status: int = 200) -> Response:
    return Response(body, status, {"cache-control": "no-store"}, "application/json")
