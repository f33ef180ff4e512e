"""The websocket door. All that the server knows of trio-websocket is in this file.

The library does the handshake and reads the frames. Task switches are costly, so each socket has
just the library's reader task, which hands messages straight to the core.
"""

import struct
from functools import lru_cache
from math import inf
from typing import NoReturn, cast

import trio
import wsproto
from trio_websocket import WebSocketConnection
from wsproto import events

from ...actors.calls import Caller
from ...protocol import wire
from ...protocol.errors import Refusal
from ..backend import Backend
from .admission import Admission, bearer_key, refusal_response
from .sockets import BufferedSocket, Pump
from .throttle import Throttle

_TEXT, _CLOSE, _PING = 0x81, 0x88, 0x89
_NORMAL, _GOING_AWAY, _NO_CODE, _TOO_BIG, _TRY_AGAIN = 1000, 1001, 1005, 1009, 1013
_PERIODS_PER_KEEPALIVE = 3
_PINGS_PER_PASS = 100


def _frame(payload: bytes, opcode: int = _TEXT) -> bytes:
    size = len(payload)
    if size < 126:
        return struct.pack("!BB", opcode, size) + payload
    if size < 65536:
        return struct.pack("!BBH", opcode, 126, size) + payload
    return struct.pack("!BBQ", opcode, 127, size) + payload


_frame_once = lru_cache(maxsize=1)(_frame)


class _Client(Caller):
    """The sending half of a websocket."""

    def __init__(self, socket: BufferedSocket, peer: str) -> None:
        super().__init__(peer, gets_events=True)
        self.socket = socket
        self.is_open = False  # after the opening handshake, and before the closing one

    def send(self, message: bytes) -> None:
        if self.is_open:
            self.socket.write_soon(_frame(message))

    def send_broadcast(self, message: bytes) -> None:
        if self.is_open:
            self.socket.write_unhurried(_frame_once(message))

    def ping(self) -> None:
        if self.is_open:
            self.socket.write_now(_frame(b"", _PING))

    def close(self, code: int) -> None:
        if self.is_open:
            self.is_open = False
            self.socket.write_now(_frame(struct.pack("!H", code), _CLOSE))

    def hang_up(self) -> None:
        self.close(_TRY_AGAIN)
        self.socket.drop()


class _Ended(Exception):
    """Ends the library's reader once we have said goodbye ourselves."""


class _Connection(WebSocketConnection):
    """The receiving half: the library's connection, with its events handled in its reader task."""

    def __init__(self, door: "Door", client: _Client, handshake: trio.CancelScope) -> None:
        super().__init__(client.socket, wsproto.WSConnection(wsproto.ConnectionType.SERVER))
        self._door = door
        self._client = client
        self._handshake = handshake
        self._message = b""

    async def run(self) -> None:
        try:
            await self._reader_task()
        except _Ended:
            pass
        except UnicodeError:  # the library's, for a handshake whose headers are not ASCII
            self._client.socket.write_now(b"HTTP/1.1 400 Bad Request\r\ncontent-length: 0\r\n\r\n")

    async def _handle_request_event(self, event: events.Request) -> None:
        def header(name: bytes) -> list[str]:
            return [value.decode("latin-1") for key, value in event.extra_headers if key == name]

        key = bearer_key("".join(header(b"authorization")[:1]))
        try:
            self._door.enter(self._client, header(b"x-forwarded-for"), key)
        except Refusal as refusal:
            self._client.socket.write_now(refusal_response(refusal))
            raise _Ended from None
        await self._accept(event, None, [])
        # The open connection has the same methods as its wrapper, and none of the handshake's bulk.
        self._wsproto = cast(wsproto.WSConnection, self._wsproto.connection)
        self._client.is_open = True
        self._handshake.deadline = inf

    async def _handle_message_event(self, event: events.BytesMessage | events.TextMessage) -> None:
        door, client = self._door, self._client
        data, is_text = event.data, isinstance(event.data, str)
        message = self._message + (data.encode() if isinstance(data, str) else data)
        self._message = b"" if event.message_finished else message
        if len(message) > door.limiter.limits.message_bytes:
            client.send(wire.write_error(None, door.admission.too_big()))
            client.close(_TOO_BIG)
            raise _Ended
        if event.message_finished and is_text:
            is_welcome = door.backend.receive(client, message)
        else:
            if event.message_finished:
                refusal = Refusal("invalid_request", "Send JSON in text frames, not binary ones.")
                client.send(wire.write_error(None, refusal))
            is_welcome = door.limiter.admits(client)
        # Many frames in one read take turns with other sockets. A lone one costs no switch.
        client.socket.frames_in_read += 1
        if not is_welcome or client.socket.frames_in_read > 1:
            await self._give_way(is_welcome)

    async def _give_way(self, is_welcome: bool) -> None:
        await (trio.lowlevel.checkpoint() if is_welcome else self._door.throttle.pause())

    async def _handle_ping_event(self, event: events.Ping) -> None:
        await super()._handle_ping_event(event)
        await self._handle_pong_event(event.response())

    async def _handle_pong_event(self, event: events.Pong) -> None:
        await self._give_way(self._door.limiter.admits(self._client))

    async def _handle_close_connection_event(self, event: events.CloseConnection) -> None:
        """Also comes for a frame that breaks the protocol, with the code that says how."""
        self._client.close(_NORMAL if event.code == _NO_CODE else event.code)
        raise _Ended

    async def _close_stream(self) -> None:
        raise _Ended


class Door:
    def __init__(self, backend: Backend, admission: Admission) -> None:
        self.backend = backend
        self.admission = admission
        self.limiter = backend.limiter
        self.throttle = Throttle()
        self._pump = Pump(backend.limiter)
        self._clients: dict[_Client, bool] = {}  # and whether a proxy forwarded each

    def start(self, nursery: trio.Nursery) -> None:
        self._pump.start(nursery)
        nursery.start_soon(self._keep_alive)

    async def serve(
        self, stream: trio.SocketStream, received: bytes, peer: str, handshake: trio.CancelScope
    ) -> None:
        """`handshake` is lifted once the handshake is done. The caller closes the stream."""
        client = _Client(BufferedSocket(self._pump, stream, received), peer)
        try:
            await _Connection(self, client, handshake).run()
            self._leave(client)
            await client.socket.finish()
        finally:
            self._leave(client)
            client.socket.drop()

    def enter(self, client: _Client, forwarded_for: list[str], key: str | None) -> None:
        peer = client.address
        client.address = self.admission.client_address(peer, forwarded_for)
        is_forwarded = client.address != peer  # the port has counted a direct connection already
        if is_forwarded:
            self.limiter.open_socket(client.address)
        self._clients[client] = is_forwarded
        self.backend.connect(client, key)

    def _leave(self, client: _Client) -> None:
        if client in self._clients:
            client.is_open = False
            self.backend.disconnect(client)
            if self._clients.pop(client):
                self.limiter.close_socket(client.address)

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
