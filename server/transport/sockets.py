"""Sockets whose writes never block, with one task that reads for them all and one that writes.

Waiting on each socket by itself, and a write for each message, would be most of a move's cost.
"""

import os
import selectors
import socket
from collections import deque
from contextlib import suppress
from typing import NoReturn

import trio
from trio.lowlevel import Abort, RaiseCancelT, Task

from ...actors.limits import Limiter

_READ_BYTES = 4096  # also the most that one socket can put ahead of the others
_UNHURRIED_PER_PASS = 96
_REPLY_SECONDS = 0.002


class BufferedSocket(trio.abc.Stream):
    """Whoever made `stream` closes it, after calling `drop`."""

    def __init__(self, pump: "Pump", stream: trio.SocketStream, received: bytes) -> None:
        self._pump = pump
        self._stream = stream
        self._descriptor = stream.socket.fileno()
        self._received = received
        self._reader: Task | None = None
        self._unsent = bytearray()
        self._is_polled = self._is_urgent = self._is_blocked = self._is_dropped = False
        # Its owner counts these, and each read resets them.
        self.quiet_periods = self.frames_in_read = 0

    def write_soon(self, data: bytes) -> None:
        self._unsent += data
        if not self._is_urgent:
            self._is_urgent = True
            self._pump.write_soon(self)

    def write_unhurried(self, data: bytes) -> None:
        if not self._unsent or self._is_blocked:
            self._pump.write_unhurried(self)
        self._unsent += data

    def write_now(self, data: bytes | bytearray | memoryview = b"") -> None:
        """One write. What the system will not take now is sent when it will, up to a bound."""
        self._is_urgent = False
        unsent = self._unsent
        unsent += data
        if unsent and not (self._is_blocked or self._is_dropped):
            try:
                del unsent[: os.write(self._descriptor, unsent)]
            except BlockingIOError:
                pass
            except OSError:
                return self.drop()
            if unsent:
                self._is_blocked = True
                self._pump.nursery.start_soon(self._write_when_possible)
        if unsent and len(unsent) > self._pump.limiter.limits.unsent_bytes:
            self.drop()

    async def _write_when_possible(self) -> None:
        with suppress(trio.ClosedResourceError):
            if not self._is_dropped:
                await trio.lowlevel.wait_writable(self._descriptor)
        self._is_blocked = False
        self.write_now()

    def drop(self) -> None:
        """End the connection, from any task. Its reader sees the end of the stream."""
        self._unsent.clear()
        if not self._is_dropped:
            self._is_dropped = True
            self._stop_polling()
            self._wake_reader()
            with suppress(OSError):
                self._stream.socket.shutdown(socket.SHUT_RDWR)

    async def finish(self) -> None:
        """Closing with input unread would reset the connection, and lose our last words."""
        self.write_now()
        self._stop_polling()
        with trio.move_on_after(1), suppress(trio.BrokenResourceError):
            if not self._unsent:
                await self._stream.send_eof()
            async for _ in self._stream:
                pass

    def read_ready(self) -> None:
        if self._reader is None:  # it is busy, so let the system hold what comes
            return self._stop_polling()
        try:
            self._received = os.read(self._descriptor, _READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            self._received = b""
        self.quiet_periods = self.frames_in_read = 0
        self._wake_reader()

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        if not self._received and not self._is_dropped:
            if not self._is_polled:
                self._is_polled = True
                self._pump.selector.register(self._descriptor, selectors.EVENT_READ, self)
            self._reader = trio.lowlevel.current_task()
            await trio.lowlevel.wait_task_rescheduled(self._abort_read)
        received, self._received = self._received, b""
        return received

    def _wake_reader(self) -> None:
        if (reader := self._reader) is not None:
            self._reader = None
            trio.lowlevel.reschedule(reader)

    def _abort_read(self, _: RaiseCancelT) -> Abort:
        self._reader = None
        return Abort.SUCCEEDED

    def _stop_polling(self) -> None:
        if self._is_polled:
            self._is_polled = False
            self._pump.selector.unregister(self._descriptor)

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        self.write_now(data)

    async def wait_send_all_might_not_block(self) -> None:
        pass

    async def aclose(self) -> None:
        self.drop()


class Pump:
    nursery: trio.Nursery

    def __init__(self, limiter: Limiter) -> None:
        self.limiter = limiter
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
            link.write_now()

    async def _read(self) -> NoReturn:
        while True:
            await trio.lowlevel.wait_readable(self.selector.fileno())  # pyright: ignore
            self._has_read = True
            for key, _ in self.selector.select(0):
                key.data.read_ready()

    async def _write(self) -> NoReturn:
        """Players' replies all go at once. Watchers go a few at a time, between other work."""
        while True:
            if not self._unhurried:
                await self._has_output.wait()
            else:
                await trio.lowlevel.checkpoint()
                if self._has_read:  # its reply takes many passes, so keep them short
                    with trio.move_on_after(_REPLY_SECONDS):
                        await self._has_output.wait()
            self._has_output, self._has_read = trio.Event(), False
            self._write_urgent()
            for _ in range(min(len(self._unhurried), _UNHURRIED_PER_PASS)):
                self._unhurried.popleft().write_now()
