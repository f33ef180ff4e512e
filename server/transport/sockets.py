"""Sockets whose writes never block, with one task that reads for them all and one that writes.

Waiting on each socket by itself, and a write for each message, would be most of a move's cost.
"""

import logging
import os
import selectors
import socket
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

import trio
from trio.lowlevel import Abort, RaiseCancelT, Task

from ...actors.base.limits import Limiter
from .backlogs import Backlog, Backlogs

logger = logging.getLogger(__name__)
_READ_BYTES = 4096  # also the most that one socket can put ahead of the others
_UNHURRIED_PER_PASS = 256
_REPLY_SECONDS = 0.002
_NO_DESCRIPTOR = -1

# Takes the bytes of one read, and says whether to go on reading. It must not block.
Consumer = Callable[[bytes], bool]


class PolledSocket(ABC):
    """A socket that the pump reads for. Whoever made `stream` closes it, once polling has ended."""

    __slots__ = ("_descriptor", "_is_polled", "_pump", "_reader", "has_ended")

    def __init__(self, pump: "Pump", stream: trio.SocketStream) -> None:
        self.has_ended = False  # nothing more will be read
        self._pump = pump
        self._descriptor = stream.socket.fileno()
        self._reader: Task | None = None  # the task that is waiting for input
        self._is_polled = False

    def read(self) -> bytes | None:
        """What has come, which is empty at the end of the stream. `None` if there is nothing."""
        try:
            return os.read(self._descriptor, _READ_BYTES)
        except BlockingIOError:
            return None
        except OSError:
            return b""

    @abstractmethod
    def pass_on(self, data: bytes) -> None:
        """Take what `read` gave, without blocking. It runs in the pump's task."""

    @abstractmethod
    def drop(self) -> None:
        """End the connection, from any task."""

    def start_polling(self) -> None:
        if not (self._is_polled or self.has_ended):
            self._is_polled = True
            self._pump.selector.register(self._descriptor, selectors.EVENT_READ, self)

    def stop_polling(self) -> None:
        if self._is_polled:
            self._is_polled = False
            self._pump.selector.unregister(self._descriptor)

    async def _wait_for_input(self) -> None:
        """Return once `_wake_reader` is called, or at once if the stream has ended."""
        if not self.has_ended:
            self.start_polling()
            self._reader = trio.lowlevel.current_task()
            await trio.lowlevel.wait_task_rescheduled(self._abort_wait)

    def _end_reading(self) -> None:
        self.has_ended = True
        self.stop_polling()
        self._wake_reader()

    def _wake_reader(self) -> None:
        if (reader := self._reader) is not None:
            self._reader = None
            trio.lowlevel.reschedule(reader)

    def _abort_wait(self, _: RaiseCancelT) -> Abort:
        self._reader = None
        return Abort.SUCCEEDED


async def discard_input(stream: trio.SocketStream, *, sends_eof: bool = True) -> None:
    """Reads and drops input. Closing with some unread would reset, and lose our last output."""
    with trio.move_on_after(1), suppress(trio.BrokenResourceError):
        if sends_eof:
            await stream.send_eof()
        async for _ in stream:
            pass


class BufferedSocket(PolledSocket):
    """A websocket's socket. Whoever made `stream` closes it, after calling `drop`."""

    __slots__ = (
        "_backlog",
        "_consume",
        "_is_urgent",
        "_queued",
        "_stream",
        "address",
        "quiet_periods",
    )

    def __init__(self, pump: "Pump", stream: trio.SocketStream, address: str) -> None:
        super().__init__(pump, stream)
        self.address = address
        self.quiet_periods = 0  # its owner counts these, and each read resets them
        self._stream = stream
        self._consume: Consumer | None = None
        self._queued: list[bytes] = []  # for the next write; a crowd shares each event's bytes
        self._backlog: Backlog | None = None  # what the system would not take
        self._is_urgent = False

    def write_soon(self, data: bytes) -> None:
        self._queued.append(data)
        if not self._is_urgent:
            self._is_urgent = True
            self._pump.write_soon(self)

    def write_unhurried(self, data: bytes) -> None:
        if not self._queued:
            self._pump.write_unhurried(self)
        self._queued.append(data)

    def write_now(self, data: bytes) -> None:
        self._queued.append(data)
        self.flush()

    def flush(self) -> None:
        """One write. What the system will not take now is sent when it will, up to a bound."""
        self._is_urgent = False
        if not (queued := self._queued):
            return
        if self._backlog is None:
            data = b"".join(queued)
            try:
                sent = os.write(self._descriptor, data)
            except BlockingIOError:
                sent = 0
            except OSError:
                queued.clear()
                return self.drop()
            if sent == len(data):
                return queued.clear()
            self._backlog = Backlog(queued)
            self._backlog.remove(sent)
            self._pump.nursery.start_soon(self._write_backlog, self._backlog)
        else:
            self._backlog.add(queued)
        queued.clear()
        # One long game's record can be over the limit, and no reader is quick enough for that.
        besides_largest = self._backlog.size - self._backlog.largest_piece
        if besides_largest > self._pump.limiter.limits.unsent_bytes:
            self.drop()
        else:
            self._pump.backlogs.hold(self, self._backlog.size)

    async def _write_backlog(self, backlog: Backlog) -> None:
        try:
            while backlog.size:  # `drop` empties it too
                await trio.lowlevel.wait_writable(self._descriptor)
                with suppress(BlockingIOError):
                    backlog.remove(os.writev(self._descriptor, backlog.front()))
                self._pump.backlogs.hold(self, backlog.size)
        except (OSError, trio.ClosedResourceError):
            self.drop()
        self._backlog = None
        self._pump.backlogs.release(self)

    def drop(self) -> None:
        """End the connection, from any task. Its reader sees the end of the stream."""
        if self._descriptor == _NO_DESCRIPTOR:
            return
        self._end_reading()
        self._descriptor = _NO_DESCRIPTOR  # so that every later write fails
        if self._backlog is not None:
            self._backlog.clear()
            self._backlog = None
            self._pump.backlogs.release(self)
        with suppress(OSError):
            self._stream.socket.shutdown(socket.SHUT_RDWR)

    async def finish(self) -> None:
        """Send what is queued, and give the client a moment to close first."""
        self.flush()
        self._end_reading()
        await discard_input(self._stream, sends_eof=self._backlog is None)

    async def read_into(self, consume: Consumer) -> None:
        """Return when `consume` says so, or the stream has ended. It runs in the pump's task."""
        self._consume = consume
        try:
            await self._wait_for_input()
        finally:
            self._consume = None

    def read(self) -> bytes | None:
        if self._reader is None:  # its task is busy, so let the system hold what comes
            return self.stop_polling()
        return super().read()

    def pass_on(self, data: bytes) -> None:
        self.quiet_periods = 0
        if not data:
            self._end_reading()
        # It has no reader if it was dropped after the read.
        elif self._reader and self._consume and not self._consume(data):
            self._wake_reader()


class Pump:
    nursery: trio.Nursery

    def __init__(self, limiter: Limiter, backlogs: Backlogs) -> None:
        self.limiter = limiter
        self.backlogs = backlogs
        self.selector = selectors.DefaultSelector()
        self._urgent: list[BufferedSocket] = []
        self._unhurried: deque[BufferedSocket] = deque()
        self._has_output = trio.Event()
        self._has_read = False

    def start(self, nursery: trio.Nursery) -> None:
        self.nursery = nursery
        nursery.start_soon(self._read)
        nursery.start_soon(self._write)

    def write_soon(self, link: BufferedSocket) -> None:
        if not self._urgent:
            self._has_output.set()
        self._urgent.append(link)

    def write_unhurried(self, link: BufferedSocket) -> None:
        if self._urgent:  # even queueing an event for thousands takes milliseconds
            self._write_urgent()
        if not self._unhurried:
            self._has_output.set()
        self._unhurried.append(link)

    def _write_urgent(self) -> None:
        urgent, self._urgent = self._urgent, []
        for link in urgent:
            link.flush()

    async def _read(self) -> NoReturn:
        while True:
            await trio.lowlevel.wait_readable(self.selector.fileno())  # pyright: ignore
            self._has_read = True
            # A system call empties the processor's caches, so make them all before any other work.
            reads = [(key.data, key.data.read()) for key, _ in self.selector.select(0)]
            for link, data in reads:
                try:
                    if data is not None:
                        link.pass_on(data)
                except Exception:  # a consumer's fault ends its own connection only
                    logger.exception("a call failed")
                    link.drop()

    async def _write(self) -> NoReturn:
        """Players' replies all go at once. Watchers go a few at a time, between other work."""
        next_unhurried = self._unhurried.popleft
        while True:
            if not self._unhurried:
                await self._has_output.wait()
            else:
                await trio.lowlevel.checkpoint()
                # A call has just come, and its reply needs several passes of the event loop. Hold
                # the watchers' writes back for a moment, so that those passes stay short.
                if self._has_read:
                    with trio.move_on_after(_REPLY_SECONDS):
                        await self._has_output.wait()
            self._has_output, self._has_read = trio.Event(), False
            self._write_urgent()
            for _ in range(min(len(self._unhurried), _UNHURRIED_PER_PASS)):
                next_unhurried().flush()
