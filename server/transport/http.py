"""Runs an ASGI app over HTTP/1.1, on a connection whose first bytes were read.

A connection is one task. It reads a whole request, runs the app, and writes the response. General
ASGI servers start tasks for each request, which costs more than a move does, and they cannot hand
a connection over to our websocket server.
"""

import logging
import os
from urllib.parse import unquote

import h11
import trio
from attrs import frozen
from starlette.types import ASGIApp, Message, Receive, Scope

from ...protocol.methods.play import LONGEST_WAIT_SECONDS
from ..backend import Backend
from .admission import Admission, Slot
from .requests import Inbox, Request, read_any, read_plain
from .responses import ResponseWriter, bare_error
from .sockets import Pump, discard_input
from .visits import Visit

logger = logging.getLogger(__name__)
WEBSOCKET_REQUESTS = (b"GET /ws ", b"GET /ws?", b"GET /ws/")
ENOUGH_TO_TELL = len(WEBSOCKET_REQUESTS[0])
_PATIENCE_SECONDS = LONGEST_WAIT_SECONDS + 25  # for the app's answer, and for the client to read it
_MOST_REQUESTS = 1000  # on one connection
_ASGI = {"version": "3.0", "spec_version": "2.4"}


@frozen
class HttpServer:
    app: ASGIApp
    backend: Backend
    admission: Admission
    pump: Pump

    async def serve(self, stream: trio.SocketStream, received: bytes, slot: Slot) -> bytes | None:
        """Run within the slot's scope, which it cancels to end the connection.

        If the client asks for a websocket, this returns the unanswered bytes.
        """
        inbox = Inbox(self.pump, stream, received)
        try:
            return await _Connection(self, stream, inbox, slot).run()
        finally:
            inbox.stop_polling()


class _Connection:
    def __init__(
        self, server: HttpServer, stream: trio.SocketStream, inbox: Inbox, slot: Slot
    ) -> None:
        self.address = slot.address
        self._server = server
        self._limiter = server.backend.limiter
        self._stream = stream
        self._inbox = inbox
        self._slot = slot
        self._local_address = stream.socket.getsockname()[:2]
        self._requests_left = 1 if slot.is_over_limit else _MOST_REQUESTS

    async def run(self) -> bytes | None:
        inbox, is_input_unread = self._inbox, False
        while self._requests_left > 0:
            if inbox.unread:  # requests that came in one read take turns with other connections
                await trio.lowlevel.checkpoint()
            await inbox.fill(ENOUGH_TO_TELL)
            if not inbox.unread:
                return None
            if inbox.unread.startswith(WEBSOCKET_REQUESTS):
                return inbox.unread
            try:
                request = await self._read()
            except h11.RemoteProtocolError as error:
                await self.write(bare_error(error.error_status_hint))
                is_input_unread = True
                break
            self._allow(_PATIENCE_SECONDS)
            await self._answer(request)
            self._allow(self._limiter.limits.handshake_seconds)
            is_input_unread = not request.is_whole
        if is_input_unread or inbox.unread:
            inbox.stop_polling()
            await discard_input(self._stream)
        return None

    async def _read(self) -> Request:
        inbox, most = self._inbox, self._limiter.limits.message_bytes
        return await read_plain(inbox, self, most) or await read_any(inbox, self, most)

    def time_for_body(self) -> trio.CancelScope:
        self._allow(_PATIENCE_SECONDS)
        return trio.move_on_after(self._limiter.limits.handshake_seconds)

    async def _answer(self, request: Request) -> None:
        server, inbox = self._server, self._inbox
        scope = self._scope(request)
        visit = Visit(server.admission, self._slot, scope["path"], request.headers, request.body)
        scope["state"] = {"visit": visit}
        self._requests_left = self._requests_left - 1 if _may_be_followed(request, visit) else 0
        inbox.cancel_on_hang_up = visit.while_connected
        if inbox.has_ended:
            visit.while_connected.cancel()
        inbox.start_polling()
        response = ResponseWriter(request)

        async def send(message: Message) -> None:
            # A kept connection would tie its client to an edge that is cut off.
            if not (response.has_begun or server.backend.is_serving):
                self._requests_left = 0
            if data := response.bytes_for(message, is_last=not self._requests_left):
                await self.write(data)

        try:
            await server.app(scope, replaying(request.body), send)
        except Exception:
            logger.exception("an HTTP request failed")
            self._requests_left = 0
        if not response.has_ended:
            self._requests_left = 0
            if not (response.has_begun or inbox.has_ended):
                await self.write(bare_error(500))

    def _scope(self, request: Request) -> Scope:
        path, _, query = request.target.partition(b"?")
        return {
            "type": "http",
            "asgi": _ASGI,
            "http_version": request.version.decode(),
            "method": request.method.decode(),
            "scheme": "http",
            "path": unquote(path.decode()),
            "raw_path": path,
            "query_string": query,
            "root_path": "",
            "headers": request.headers,
            "client": (self.address, 0),
            "server": self._local_address,
        }

    async def write(self, data: bytes) -> None:
        """If the client has gone, this ends the connection and raises `trio.Cancelled`."""
        try:
            sent = os.write(self._stream.socket.fileno(), data)
        except OSError:  # the stream then waits for room, or meets the error again
            sent = 0
        if sent == len(data):
            return
        backlogs = self._server.pump.backlogs
        self._allow(_PATIENCE_SECONDS)
        backlogs.hold(self, len(data))
        try:
            await self._stream.send_all(memoryview(data)[sent:])
        except trio.BrokenResourceError:
            self.drop()
        finally:
            backlogs.release(self)
        await trio.lowlevel.checkpoint_if_cancelled()

    def _allow(self, seconds: float) -> None:
        self._slot.scope.deadline = trio.current_time() + seconds

    def drop(self) -> None:
        self._slot.scope.cancel()


def replaying(body: bytes) -> Receive:
    """Gives an app a body that has been read. A hang-up reaches the app through its `Visit`."""
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive() -> Message:
        return unread.pop() if unread else await trio.sleep_forever()

    return receive


def _may_be_followed(request: Request, visit: Visit) -> bool:
    """Whether the connection can carry another request after this one."""
    is_closing = b"connection" in visit.headers and any(
        name == b"connection" and b"close" in value.lower() for name, value in request.headers
    )
    return request.is_whole and request.version == b"1.1" and not is_closing
