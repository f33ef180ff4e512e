"""The websocket server. All that the server knows of trio-websocket is in this file.

Task switches and tasks are costly, so each socket has just the library's reader task, which reads
through a `FrameShortcut` and hands messages straight to the core.
"""

import struct
from functools import lru_cache
from math import inf
from typing import NoReturn, cast
from urllib.parse import urlsplit

import trio
import wsproto
from trio_websocket import WebSocketConnection, WebSocketRequest
from wsproto import events
from wsproto.connection import ConnectionState

from ...actors.base.calls import Caller
from ...protocol import wire
from ...protocol.errors import Refusal
from ..backend import Backend
from .admission import Admission, Slot, bearer_key, refusal_response
from .frame_shortcut import FrameShortcut
from .frames import CLOSE, PING, frame
from .sockets import BufferedSocket, Pump
from .throttle import Throttle

_GOING_AWAY, _CUT_OFF, _TOO_BIG, _TRY_AGAIN = 1001, 1006, 1009, 1013
_PERIODS_PER_KEEPALIVE = 3
_PINGS_PER_PASS = 100
_CLIENTS_CLOSE = bytes([CLOSE, 0x80, 0, 0, 0, 0])  # empty, and masked with zeros
_frame_once = lru_cache(maxsize=1)(frame)


class _Client(Caller):
    """One websocket, as the core and the frame shortcut see it."""

    def __init__(self, backend: Backend, socket: BufferedSocket) -> None:
        super().__init__(socket.address, gets_events=True)
        self._backend = backend
        self.socket = socket
        self.is_open = False

    def receive_text(self, message: bytes) -> bool:
        return self._backend.receive(self, message)

    def count_other_input(self) -> bool:
        return self._backend.limiter.admits(self)

    def send(self, message: bytes) -> None:
        if self.is_open:
            self.socket.write_soon(frame(message))

    def send_broadcast(self, message: bytes) -> None:
        if self.is_open:
            self.socket.write_unhurried(_frame_once(message))

    def ping(self) -> None:
        if self.is_open:
            self.socket.write_now(frame(b"", PING))

    def close(self, code: int) -> None:
        if self.is_open:
            self.is_open = False
            self.socket.write_now(frame(struct.pack("!H", code), CLOSE))

    def hang_up(self) -> None:
        self.close(_TRY_AGAIN)
        self.socket.drop()


class _Connection(WebSocketConnection):
    """The library's connection, changed to handle the handshake and messages in its own task."""

    def __init__(
        self, server: "WebSocketServer", client: _Client, received: bytes, slot: Slot
    ) -> None:
        self._shortcut = FrameShortcut(
            client.socket, received, client, server.limiter, server.throttle
        )
        self._parser = wsproto.WSConnection(wsproto.ConnectionType.SERVER)
        super().__init__(self._shortcut, self._parser)
        self._server = server
        self._client = client
        self._slot = slot
        self._message = b""

    async def run(self) -> None:
        try:
            await self._reader_task()
        except UnicodeError:  # the library's, for a handshake whose headers are not ASCII
            self._client.socket.write_now(b"HTTP/1.1 400 Bad Request\r\ncontent-length: 0\r\n\r\n")
        finally:
            self._end_parser()
        # For a frame that breaks the protocol, the library names a code but does not send it.
        if self.closed and self.closed.code != _CUT_OFF:
            self._client.close(self.closed.code)

    def _end_parser(self) -> None:
        """Feeds wsproto's parser a close frame, which breaks the reference cycle that it is in."""
        if self._parser.state in (ConnectionState.OPEN, ConnectionState.LOCAL_CLOSING):
            self._parser.receive_data(_CLIENTS_CLOSE)
            list(self._parser.events())

    async def _handle_request_event(self, event: events.Request) -> None:
        try:
            self._server.enter(self._client, self._slot, event)
        except Refusal as refusal:
            self._client.socket.write_now(refusal_response(refusal))
            return await self._shortcut.aclose()
        await WebSocketRequest(self, event).accept()
        event.extra_headers.clear()  # the library keeps the request for as long as the socket
        # Keep only wsproto's inner connection. It has the same methods, and holds no handshake
        # data.
        self._wsproto = self._parser = cast(wsproto.WSConnection, self._parser.connection)
        self._client.is_open = True
        self._slot.scope.relative_deadline = inf

    async def _handle_message_event(self, event: events.BytesMessage | events.TextMessage) -> None:
        client, data = self._client, event.data
        message = self._message + (data.encode() if isinstance(data, str) else data)
        self._message = b"" if event.message_finished else message
        if len(message) > self._server.limiter.limits.message_bytes:
            client.send(wire.write_error(None, self._server.admission.too_big()))
            client.close(_TOO_BIG)
            await self._shortcut.aclose()
        elif event.message_finished and isinstance(data, str):
            self._shortcut.is_within_rate = client.receive_text(message)
        else:
            if event.message_finished:
                refusal = Refusal("invalid_request", "Send JSON in text frames, not binary ones.")
                client.send(wire.write_error(None, refusal))
            self._shortcut.is_within_rate = client.count_other_input()


class WebSocketServer:
    def __init__(self, backend: Backend, admission: Admission, pump: Pump) -> None:
        self.admission = admission
        self.limiter = backend.limiter
        self.throttle = Throttle()
        self._backend = backend
        self._pump = pump
        self._clients: dict[_Client, None] = {}

    def start(self, nursery: trio.Nursery) -> None:
        nursery.start_soon(self._keep_alive)

    async def serve(self, stream: trio.SocketStream, received: bytes, slot: Slot) -> None:
        """Lifts the slot's deadline once the handshake is done. The caller closes the stream."""
        client = _Client(self._backend, BufferedSocket(self._pump, stream, slot.address))
        try:
            await _Connection(self, client, received, slot).run()
            self._leave(client)
            await client.socket.finish()
        finally:
            self._leave(client)
            client.socket.drop()

    def enter(self, client: _Client, slot: Slot, request: events.Request) -> None:
        """Connect the client to the core, or raise `Refusal`."""

        def header(name: bytes) -> list[str]:
            return [value.decode("latin-1") for key, value in request.extra_headers if key == name]

        address = self.admission.client_address(slot.address, header(b"x-forwarded-for"))
        if address != slot.address:
            slot.move_to(address)
            client.address = client.socket.address = address
        key = bearer_key("".join(header(b"authorization")[:1]))
        client.has_key = key is not None or urlsplit(request.target).query == "login"
        if slot.is_over_limit and not client.has_key:
            raise self.limiter.too_many_sockets()
        slot.give_to(client)
        self._clients[client] = None
        self._backend.connect(client, key)

    def _leave(self, client: _Client) -> None:
        if client in self._clients:
            del self._clients[client]
            client.is_open = False
            self._backend.disconnect(client)

    def say_goodbye(self) -> None:
        for client in self._clients:
            client.close(_GOING_AWAY)

    async def _keep_alive(self) -> NoReturn:
        """Ping a socket that is quiet for the set time, and drop it after twice that."""
        while True:
            await trio.sleep(self.limiter.limits.keepalive_seconds / _PERIODS_PER_KEEPALIVE)
            for index, client in enumerate(list(self._clients)):
                client.socket.quiet_periods += 1
                if client.socket.quiet_periods == _PERIODS_PER_KEEPALIVE:
                    client.ping()
                elif client.socket.quiet_periods > 2 * _PERIODS_PER_KEEPALIVE:
                    client.socket.drop()
                if index % _PINGS_PER_PASS == 0:
                    await trio.lowlevel.checkpoint()
