"""The host's end of one program in a sandbox: its pipes, its output and how it ended."""

import os
from contextlib import suppress
from typing import Literal

import trio
from attrs import Factory, define, frozen

Stop = Literal["time", "memory", "processes", "disk", "output", "sandbox lost"]


@frozen
class Result:
    status: int | None  # negative for a signal; None if it was stopped or could not start
    stdout: bytes = b""
    stderr: bytes = b""
    stopped: Stop | None = None  # the limit that ended it, in which case the output is partial

    @property
    def output(self) -> str:
        """Both streams, as text."""
        return (self.stdout + self.stderr).decode(errors="replace")

    def shown(self, most: int = 30_000) -> str:
        """The output and the ending, for a reader. It says so wherever anything is missing."""
        text = self.output.rstrip("\n")
        if len(text) > most:
            cut = f"\n[{len(text) - most:,} characters of output cut]\n"
            text = text[: most // 2] + cut + text[-most // 2 :]
        partial = "; the output is partial" if self.stopped else ""
        return f"{text}\n[{self.ending}{partial}]".lstrip("\n")

    @property
    def ending(self) -> str:
        if self.stopped == "sandbox lost":
            return "stopped, as the sandbox was lost"
        if self.stopped:
            return f"stopped at the limit on {self.stopped}"
        if self.status is None:
            return "could not start"
        return (
            f"killed by signal {-self.status}" if self.status < 0 else f"exit status {self.status}"
        )


@define(eq=False)
class Program:
    """A running program. The sandbox closes its pipes.

    What the program writes waits in its pipes, so the reader decides how much to take.
    """

    stdin: "trio.lowlevel.FdStream"
    stdout: "trio.lowlevel.FdStream"
    stderr: "trio.lowlevel.FdStream"
    status: int | None = None
    start_error: OSError | None = None
    stopped: Stop | None = None
    ended: trio.Event = Factory(trio.Event)

    async def wait(self) -> Result:
        """How it ended. The result's `stderr` has the reason if it could not start."""
        await self.ended.wait()
        if self.stopped:
            return Result(None, stopped=self.stopped)
        if self.start_error:
            return Result(None, stderr=f"{self.start_error.strerror}\n".encode())
        return Result(self.status)

    def close(self) -> None:
        for stream in (self.stdin, self.stdout, self.stderr):
            stream.close()


@define
class Capture:
    """The first `most` bytes of a stream."""

    stream: "trio.lowlevel.FdStream"
    most: int
    data: bytearray = Factory(bytearray)

    @property
    def overflowed(self) -> bool:
        return len(self.data) > self.most

    async def fill(self) -> None:
        """Read until the stream ends or overflows, and close it."""
        with suppress(trio.ClosedResourceError):
            while not self.overflowed:
                await trio.lowlevel.wait_readable(self.stream.fileno())
                if not self._read_waiting():
                    break
        self.stream.close()

    def so_far(self) -> bytes:
        """What has come. A background process may put off the stream's end for ever."""
        if self.stream.fileno() >= 0:
            self._read_waiting()
        return bytes(self.data[: self.most])

    def _read_waiting(self) -> bool:
        """Whether more may come."""
        try:
            while not self.overflowed and (chunk := os.read(self.stream.fileno(), 1 << 16)):
                self.data += chunk
        except BlockingIOError:
            return True
        return False


async def feed(stream: "trio.lowlevel.FdStream", data: bytes) -> None:
    with suppress(trio.BrokenResourceError, trio.ClosedResourceError):
        await stream.send_all(data)
    stream.close()


def open_pipe() -> tuple[int, int]:
    ends = os.pipe()
    os.fchmod(ends[0], 0o666)  # so that /dev/stderr opens for the sandbox's user too
    return ends
