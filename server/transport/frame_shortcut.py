"""The stream that trio-websocket reads: all that a client sends, except for whole text frames.

Nearly every read is one such frame, and this shortcut passes it to the core with no task switch and
no parser. The handshake, control frames, fragments, frames that come in parts, and errors go to the
library.
"""

import re
from typing import Protocol

import trio

from ...actors.base.limits import Limiter
from . import frames
from .sockets import BufferedSocket
from .throttle import Throttle

# A read may start inside the blank line. A cut in any other place does no harm.
_END_OF_HEAD = re.compile(rb"(^|\n)\r?\n")


class Receiver(Protocol):
    """Takes a client's input. Each method returns whether the client is still within its rate."""

    is_open: bool  # after the opening handshake, and before the closing one

    def receive_text(self, message: bytes) -> bool: ...

    def count_other_input(self) -> bool: ...


class FrameShortcut(trio.abc.Stream):
    """The library gets at most one frame at a time, and handles it before it asks for more.

    So messages keep their order, whichever way they go.
    """

    def __init__(
        self,
        socket: BufferedSocket,
        received: bytes,
        receiver: Receiver,
        limiter: Limiter,
        throttle: Throttle,
    ) -> None:
        self.is_within_rate = True
        self._socket = socket
        self._unread = received
        self._receiver = receiver
        self._limiter = limiter
        self._throttle = throttle
        self._is_closed = False
        # What the library is in the middle of: a frame's header, a frame, a message in fragments.
        self._header = b""
        self._bytes_owed = 0
        self._is_in_message = False

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        while not self._is_closed:
            if not self.is_within_rate:
                self.is_within_rate = True
                await self._throttle.pause()
            elif self._unread and self._receiver.is_open:
                await trio.lowlevel.checkpoint()  # frames of one read take turns with other sockets
            if not self._unread:
                await self._socket.read_into(self._take_read)
            if self._socket.has_ended:
                break
            if self._unread and (piece := self._next_piece()):
                return piece
        return b""

    def _take_read(self, data: bytes) -> bool:
        if self._take_whole_text(data):
            return self.is_within_rate
        self._unread = data
        return False

    def _take_whole_text(self, data: bytes) -> bool:
        if self._bytes_owed or self._header or self._is_in_message or not self._receiver.is_open:
            return False
        message = frames.whole_text(data, self._limiter.limits.message_bytes)
        if message is None:
            return False
        self.is_within_rate = self._receiver.receive_text(message)
        return True

    def _next_piece(self) -> bytes:
        """Unread bytes up to the end of a frame, or none if the shortcut has handled that frame."""
        if not self._receiver.is_open:
            end = _END_OF_HEAD.search(self._unread)
            return self._cut(end.end() if end else len(self._unread))
        if not self._bytes_owed:
            start = self._header + self._unread
            if (size := frames.frame_size(start)) is None:
                self._header = start
                return self._cut(len(self._unread))
            if self._take_whole_text(start[:size]):
                self._cut(size)
                return b""
            self._bytes_owed, self._header = size - len(self._header), b""
            if frames.is_control(start):
                self.is_within_rate = self._receiver.count_other_input()
            else:
                self._is_in_message = not frames.is_final(start)
        piece = self._cut(self._bytes_owed)
        self._bytes_owed -= len(piece)
        return piece

    def _cut(self, size: int) -> bytes:
        piece, self._unread = self._unread[:size], self._unread[size:]
        return piece

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        if data[0] == frames.CLOSE:  # the library answers the client's, and nothing may follow
            if not self._receiver.is_open:  # the server has closed first
                return
            self._receiver.is_open = False
        self._socket.write_now(bytes(data))

    async def wait_send_all_might_not_block(self) -> None:
        pass

    async def aclose(self) -> None:
        """Ends the library's reader. The socket stays open, to send what is still queued."""
        self._is_closed = True
