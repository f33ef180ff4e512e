"""Reads the HTTP/1.1 requests of one connection, one at a time.

Nearly every request has a plain head and a body of a stated length, and one regular expression
reads it at a fraction of h11's cost. All else goes to h11: a head that comes in parts, a chunked
body, `Expect`, HTTP/1.0, and every malformed request. A test holds the two to the same results.
"""

import re
from typing import NamedTuple, Protocol

import h11
import trio

from .sockets import PolledSocket, Pump
from .visits import Headers

_MOST_HEAD_BYTES = 16_384
_MOST_BYTES_READ_AHEAD = 16_384
_PLAIN_HEAD = re.compile(rb"(GET|POST) (/[!-~]*) HTTP/1\.1\r\n((?:[-A-Za-z0-9]+: [ -~]*\r\n)+)\r\n")
_HEADER = re.compile(rb"([^:]+): (.*)\r\n")
_CONTINUE = b"HTTP/1.1 100 Continue\r\n\r\n"
_HTTP_VERSION_NOT_SUPPORTED = 505


class Request(NamedTuple):
    method: bytes
    target: bytes
    version: bytes
    headers: Headers
    body: bytes
    is_whole: bool  # false if the body was too long, too slow or cut off


class Inbox(PolledSocket):
    """A connection's unread input. It is polled during a request too, to notice a hang-up."""

    __slots__ = ("cancel_on_hang_up", "unread")

    def __init__(self, pump: Pump, stream: trio.SocketStream, received: bytes) -> None:
        super().__init__(pump, stream)
        self.unread = received
        self.cancel_on_hang_up: trio.CancelScope | None = None

    def pass_on(self, data: bytes) -> None:
        if not data:
            return self.drop()
        self.unread += data
        if len(self.unread) > _MOST_BYTES_READ_AHEAD:  # let the system hold the rest
            self.stop_polling()
        self._wake_reader()

    def drop(self) -> None:
        self._end_reading()
        if self.cancel_on_hang_up:
            self.cancel_on_hang_up.cancel()

    async def fill(self, size: int) -> None:
        """Wait until `size` bytes are unread, or the stream has ended."""
        while len(self.unread) < size and not self.has_ended:
            await self._wait_for_input()

    def take(self, size: int) -> bytes:
        taken, self.unread = self.unread[:size], self.unread[size:]
        return taken


class Connection(Protocol):
    async def write(self, data: bytes) -> None: ...

    def time_for_body(self) -> trio.CancelScope:
        """A scope in which to wait for a body, once its head has come."""
        ...


async def read_plain(inbox: Inbox, connection: Connection, most_bytes: int) -> Request | None:
    """The next request, if its head has come and is plain. Otherwise nothing is taken."""
    if not (head := _PLAIN_HEAD.match(inbox.unread, 0, _MOST_HEAD_BYTES)):
        return None
    headers = [(name.lower(), value.strip()) for name, value in _HEADER.findall(head[3])]
    named = dict(headers)
    length = named.get(b"content-length", b"0")
    if (
        len(named) < len(headers)
        or b"host" not in named
        or b"transfer-encoding" in named
        or b"expect" in named
        or not (length.isdigit() and len(length) < 10)
        or (size := int(length)) > most_bytes
    ):
        return None
    inbox.take(head.end())
    if len(inbox.unread) < size:
        with connection.time_for_body():
            await inbox.fill(size)
    body = inbox.take(size)
    return Request(head[1], head[2], b"1.1", headers, body, len(body) == size)


async def read_any(inbox: Inbox, connection: Connection, most_bytes: int) -> Request:
    """The next request. Raises `h11.RemoteProtocolError`, which names the status to answer with."""
    parser = h11.Connection(h11.SERVER, max_incomplete_event_size=_MOST_HEAD_BYTES)

    async def next_event() -> object:
        while (event := parser.next_event()) is h11.NEED_DATA:
            await inbox.fill(1)
            parser.receive_data(inbox.take(len(inbox.unread)))
        return event

    head = await next_event()
    assert isinstance(head, h11.Request)  # since there was unread input
    if head.http_version >= b"2":  # HTTP/2's streams would get round the limit on connections
        raise h11.RemoteProtocolError("not HTTP/1", _HTTP_VERSION_NOT_SUPPORTED)
    if parser.they_are_waiting_for_100_continue:
        await connection.write(_CONTINUE)
    body = bytearray()
    with connection.time_for_body():
        while len(body) <= most_bytes and isinstance(part := await next_event(), h11.Data):
            body += part.data
    inbox.unread = parser.trailing_data[0] + inbox.unread
    is_whole = parser.their_state is not h11.SEND_BODY
    method, headers = head.method.upper(), list(head.headers)
    return Request(method, head.target, head.http_version, headers, bytes(body), is_whole)
