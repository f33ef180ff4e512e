"""The websocket door. All that the server knows of trio-websocket is in this file.

The library reads frames and does the handshakes. Task switches are most of a move's cost, so each
socket has one task, which hands messages straight to the core, and one task writes for them all.
"""

import os
import socket
import struct
from collections import deque
from contextlib import suppress
from functools import lru_cache
from typing import NoReturn

import trio
import wsproto
from trio_websocket import WebSocketConnection
from wsproto import events

from ..actors.calls import Caller
from ..protocol import wire
from ..protocol.errors import Refusal
from .addresses import Admission, bearer_key, refusal_response
from .backend import Backend

_TEXT, _CLOSE, _PING = 0x81, 0x88, 0x89
_GOING_AWAY, _TOO_BIG, _TRY_AGAIN = 1001, 1009, 1013
_BROADCASTS_PER_PASS = 100
_SWEEPS_PER_KEEPALIVE = 3
_THROTTLE_SECONDS = 0.005
_LINGER_SECONDS = 1


def _frame(payload: bytes, opcode: int = _TEXT) -> bytes:
    size = len(payload)
    if size < 126:
        return struct.pack("!BB", opcode, size) + payload
    if size < 65536:
        return struct.pack("!BBH", opcode, 126, size) + payload
    return struct.pack("!BBQ", opcode, 127, size) + payload


_frame_once = lru_cache(maxsize=1)(_frame)


class _Socket(Caller, trio.abc.Stream):
    """A caller to the core, and to the library a stream whose writes never block."""

    def __init__(self, door: "Door", stream: trio.SocketStream, received: bytes, peer: str) -> None:
        super().__init__(peer, gets_events=True)
        self._door = door
        self._stream = stream
        self._descriptor = stream.socket.fileno()
        self._received = received
        self._unsent = bytearray()
        self._is_urgent = self._is_blocked = False
        self.is_open = False  # for messages: after the opening handshake, and before the closing
        self.quiet_sweeps = 0

    def send(self, message: bytes) -> None:
        if self.is_open:
            self._unsent += _frame(message)
            if not self._is_urgent:
                self._is_urgent = True
                self._door.urgent.append(self)
                self._door.has_output.set()

    def send_broadcast(self, message: bytes) -> None:
        if self.is_open:
            if not self._unsent or self._is_blocked:
                self._door.broadcasts.append(self)
                self._door.has_output.set()
            self._unsent += _frame_once(message)

    def hang_up(self) -> None:
        self.close(_TRY_AGAIN)
        self.drop()

    def close(self, code: int) -> None:
        self.send_control(_CLOSE, struct.pack("!H", code))

    def send_control(self, opcode: int, payload: bytes = b"") -> None:
        if self.is_open:
            self.is_open = opcode != _CLOSE
            self._unsent += _frame(payload, opcode)
            self.flush()

    def flush(self) -> None:
        """One write. What the system will not take now is sent when it will, up to a bound."""
        self._is_urgent = False
        unsent = self._unsent
        if unsent and not self._is_blocked:
            try:
                del unsent[: os.write(self._descriptor, unsent)]
            except BlockingIOError:
                pass
            except OSError:
                return self.drop()
            if unsent:
                self._is_blocked = True
                self._door.nursery.start_soon(self._flush_when_writable)
        if len(unsent) > self._door.limiter.limits.unsent_bytes:
            self.drop()

    async def _flush_when_writable(self) -> None:
        with suppress(trio.ClosedResourceError):
            if self._unsent:
                await trio.lowlevel.wait_writable(self._descriptor)
        self._is_blocked = False
        self.flush()

    def drop(self) -> None:
        """End the connection from any task: its reader sees the end of the stream."""
        self.is_open = False
        self._unsent.clear()
        with suppress(OSError):
            self._stream.socket.shutdown(socket.SHUT_RDWR)

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        if self._received:
            received, self._received = self._received, b""
            return received
        # A read before the wait would nearly always find nothing.
        while True:
            await trio.lowlevel.wait_readable(self._descriptor)
            try:
                data = os.read(self._descriptor, max_bytes or 4096)
            except BlockingIOError:
                continue
            except OSError as error:
                raise trio.BrokenResourceError from error
            self.quiet_sweeps = 0
            return data

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        self._unsent += data
        self.flush()

    async def wait_send_all_might_not_block(self) -> None:
        pass

    async def aclose(self) -> None:
        self.is_open = False

    async def linger(self) -> None:
        """Closing with input unread would reset the connection, and lose our last words."""
        self.flush()
        with trio.move_on_after(_LINGER_SECONDS), suppress(trio.BrokenResourceError):
            if not self._unsent:
                await self._stream.send_eof()
            async for _ in self._stream:
                pass


class _Ended(Exception):
    """Ends the library's reader once we have said goodbye ourselves."""


class _Connection(WebSocketConnection):
    """The library's connection, with its events handled in its own reader task."""

    def __init__(self, door: "Door", link: _Socket, handshake: trio.CancelScope) -> None:
        super().__init__(link, wsproto.WSConnection(wsproto.ConnectionType.SERVER))
        self._door = door
        self._link = link
        self._handshake = handshake
        self._message = b""

    async def run(self) -> None:
        try:
            await self._reader_task()
        except _Ended:
            pass
        except UnicodeError:  # the library's, for a handshake whose headers are not ASCII
            await self._link.send_all(b"HTTP/1.1 400 Bad Request\r\ncontent-length: 0\r\n\r\n")

    async def _handle_request_event(self, event: events.Request) -> None:
        headers = {name: value.decode("latin-1") for name, value in event.extra_headers}
        forwarded = [v.decode("latin-1") for n, v in event.extra_headers if n == b"x-forwarded-for"]
        try:
            self._door.enter(self._link, forwarded, bearer_key(headers.get(b"authorization")))
        except Refusal as refusal:
            await self._link.send_all(refusal_response(refusal))
            raise _Ended from None
        await self._accept(event, None, [])
        self._link.is_open = True
        self._handshake.deadline = float("inf")

    async def _handle_message_event(self, event: events.BytesMessage | events.TextMessage) -> None:
        door, link = self._door, self._link
        data, is_text = event.data, isinstance(event.data, str)
        message = self._message + (data.encode() if isinstance(data, str) else data)
        self._message = b"" if event.message_finished else message
        if len(message) > door.limiter.limits.message_bytes:
            link.send(wire.write_error(None, door.admission.too_big()))
            link.close(_TOO_BIG)
            raise _Ended
        if event.message_finished and is_text:
            is_welcome = door.core.receive(link, message)
        else:
            if event.message_finished:
                refusal = Refusal("invalid_request", "Send JSON in text frames, not binary ones.")
                link.send(wire.write_error(None, refusal))
            is_welcome = door.limiter.admits(link)
        if not is_welcome:
            await door.throttle()

    async def _handle_ping_event(self, event: events.Ping) -> None:
        await super()._handle_ping_event(event)
        await self._handle_pong_event(event.response())

    async def _handle_pong_event(self, event: events.Pong) -> None:
        if not self._door.limiter.admits(self._link):
            await self._door.throttle()

    async def _handle_close_connection_event(self, event: events.CloseConnection) -> None:
        """Also comes for a frame that breaks the protocol, with the code that says how."""
        self._link.close(1000 if event.code == 1005 else event.code)  # 1005: no code was given
        raise _Ended

    async def _close_stream(self) -> None:
        raise _Ended


class Door:
    nursery: trio.Nursery

    def __init__(self, core: Backend, admission: Admission) -> None:
        self.core = core
        self.admission = admission
        self.limiter = core.limiter
        self.urgent: list[_Socket] = []
        self.broadcasts: deque[_Socket] = deque()
        self.has_output = trio.Event()
        self._sockets: dict[_Socket, bool] = {}  # and whether a proxy forwarded each
        self._throttled = 0

    async def run(self, task_status: trio.TaskStatus[None]) -> None:
        async with trio.open_nursery() as self.nursery:
            self.nursery.start_soon(self._write)
            self.nursery.start_soon(self._keep_alive)
            task_status.started()

    async def serve(
        self, stream: trio.SocketStream, received: bytes, peer: str, handshake: trio.CancelScope
    ) -> None:
        """`handshake` is lifted once the handshake is done. The caller closes the stream."""
        link = _Socket(self, stream, received, peer)
        try:
            await _Connection(self, link, handshake).run()
            self._leave(link)
            await link.linger()
        finally:
            self._leave(link)
            link.drop()

    def enter(self, link: _Socket, forwarded: list[str], key: str | None) -> None:
        peer = link.address
        link.address = self.admission.client_address(peer, forwarded)
        is_forwarded = link.address != peer  # the port has counted a direct connection already
        if is_forwarded:
            self.limiter.open_socket(link.address)
        self._sockets[link] = is_forwarded
        self.core.connect(link, key)

    def _leave(self, link: _Socket) -> None:
        if link in self._sockets:
            link.is_open = False
            self.core.disconnect(link)
            if self._sockets.pop(link):
                self.limiter.close_socket(link.address)

    def say_goodbye(self) -> None:
        for link in self._sockets:
            link.close(_GOING_AWAY)

    async def throttle(self) -> None:
        """The more that flood, the slower each is read, so refusing them takes a bounded share."""
        self._throttled += 1
        try:
            await trio.sleep(min(self._throttled * _THROTTLE_SECONDS, 1))
        finally:
            self._throttled -= 1

    async def _write(self) -> NoReturn:
        """Players' replies all go at once. Watchers go a few at a time, between other work."""
        while True:
            await (trio.lowlevel.checkpoint() if self.broadcasts else self.has_output.wait())
            self.has_output = trio.Event()
            urgent, self.urgent = self.urgent, []
            for link in urgent:
                link.flush()
            for _ in range(min(len(self.broadcasts), _BROADCASTS_PER_PASS)):
                self.broadcasts.popleft().flush()

    async def _keep_alive(self) -> NoReturn:
        """Ping a socket that has been quiet for one period, and drop it after two."""
        while True:
            await trio.sleep(self.limiter.limits.keepalive_seconds / _SWEEPS_PER_KEEPALIVE)
            for index, link in enumerate(list(self._sockets)):
                link.quiet_sweeps += 1
                if link.quiet_sweeps == _SWEEPS_PER_KEEPALIVE:
                    link.send_control(_PING)
                elif link.quiet_sweeps > 2 * _SWEEPS_PER_KEEPALIVE:
                    link.drop()
                if index % _BROADCASTS_PER_PASS == 0:
                    await trio.lowlevel.checkpoint()
