"""POST /rpc: one JSON-RPC message in, and its reply out."""

import msgspec
from attrs import frozen
from msgspec import UNSET
from starlette.types import Receive, Scope, Send

from ..protocol import wire
from ..protocol.errors import Refusal
from .gateway import Gateway
from .transport.visits import visit_of

_NO_STORE = (b"cache-control", b"no-store")


@frozen
class Endpoint:
    _gateway: Gateway

    async def __call__(self, scope: Scope, _: Receive, send: Send) -> None:
        gateway, visit = self._gateway, visit_of(scope)
        if len(visit.body) > gateway.settings.limits.message_bytes:
            return await refuse_too_big(gateway, send)
        reply = b""
        with visit.while_connected:
            reply = await gateway.exchange(visit, visit.body, has_reply=_has_reply(visit.body))
        if not reply:
            await send({"type": "http.response.start", "status": 204, "headers": []})
            await send({"type": "http.response.body"})
        elif visit.is_past_limit and _is_rate_limited(reply):
            await send_json(send, 429, reply, _NO_STORE, (b"retry-after", b"1"))
        else:
            await send_json(send, 200, reply, _NO_STORE)


async def refuse_too_big(gateway: Gateway, send: Send) -> None:
    await send_json(send, 413, wire.write_error(None, gateway.admission.too_big()), _NO_STORE)


async def send_json(send: Send, status: int, body: bytes, *more: tuple[bytes, bytes]) -> None:
    headers = [(b"content-length", b"%d" % len(body)), (b"content-type", b"application/json")]
    await send({"type": "http.response.start", "status": status, "headers": [*headers, *more]})
    await send({"type": "http.response.body", "body": body})


def _has_reply(message: bytes) -> bool:
    try:
        return wire.read_request(message).id is not UNSET
    except Refusal:
        return True


def _is_rate_limited(reply: bytes) -> bool:
    error = msgspec.json.decode(reply).get("error")
    return error is not None and wire.read_error(error).reason == "rate_limited"
