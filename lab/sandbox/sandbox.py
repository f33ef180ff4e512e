"""A running sandbox: starts programs in it, holds them to the limits, and copies files out."""

import errno
import math
import os
import socket
import subprocess
from array import array
from collections.abc import AsyncGenerator, Generator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path

import trio
from attrs import Factory, define, evolve

from ...protocol.nurseries import plain_nursery
from .files import Files, read_workspace
from .meters import Meters
from .program import Capture, Program, Result, Stop, feed, open_pipe
from .walls import WORKSPACE, Limits, Walls, explain, require_linux

MOST_COMMAND_BYTES = 120_000  # the kernel takes no argument over 128 KiB
WATCH_EVERY_S = 0.05
GRACE_S = 5  # for the supervisor to obey, before it is killed


@define(eq=False)
class Sandbox:
    """Made by `open_sandbox`. When one of its programs hits a limit, all are killed."""

    limits: Limits
    listener: trio.SocketListener | None
    _process: subprocess.Popen[bytes]
    _control: trio.socket.SocketType
    _meters: Meters
    _nursery: trio.Nursery
    _cleanup: ExitStack
    _running: set[Program] = Factory(set[Program])
    _timers: set[trio.CancelScope] = Factory(set[trio.CancelScope])

    async def start(self, argv: Sequence[str]) -> Program:
        """Start a program in the workspace. It lives until it ends or the sandbox does."""
        (its_in, stdin), (stdout, its_out), (stderr, its_err) = (open_pipe() for _ in range(3))
        stream = trio.lowlevel.FdStream
        program = Program(stream(stdin), stream(stdout), stream(stderr))
        self._cleanup.callback(program.close)
        self._running.add(program)
        self._nursery.start_soon(self._attend, program, argv, [its_in, its_out, its_err])
        await trio.lowlevel.checkpoint()
        return program

    async def run(self, argv: Sequence[str], *, seconds: float, stdin: bytes = b"") -> Result:
        """Run a program to its end, or to a limit. What it leaves in the background lives on."""
        program = await self.start(argv)
        most = self.limits.output_kb << 10
        out, err = Capture(program.stdout, most), Capture(program.stderr, most)
        self._nursery.start_soon(feed, program.stdin, stdin)
        for capture in (out, err):
            self._nursery.start_soon(self._collect, capture, program)
        with trio.move_on_after(seconds) as timer:
            self._timers.add(timer)
            await program.ended.wait()
        self._timers.discard(timer)
        if timer.cancelled_caught:
            await self._kill_programs("time")
        result = await program.wait()
        result = evolve(result, stdout=out.so_far(), stderr=err.so_far() + result.stderr)
        if out.overflowed or err.overflowed:
            return evolve(result, status=None, stopped="output")
        return result

    @contextmanager
    def off_the_clock(self) -> Generator[None]:
        """Time in this block is the host's, and does not count against a `run` under way."""
        left_s = {timer: timer.deadline - trio.current_time() for timer in self._timers}
        for timer in left_s:
            timer.deadline = math.inf
        try:
            yield
        finally:
            for timer, seconds in left_s.items():
                timer.deadline = trio.current_time() + seconds

    async def snapshot(self) -> tuple[Files, list[str]]:
        """The workspace now, and a line for each thing left out. Raises `CopyFailed`."""
        return await trio.to_thread.run_sync(
            read_workspace, self._meters.workspace_fd, WORKSPACE, self.limits.disk_mb
        )

    async def export(self) -> tuple[Files, list[str]]:
        """Stop every process for good, then take a `snapshot`."""
        await self.stop()
        return await self.snapshot()

    async def stop(self) -> None:
        """Returns once no process is left."""
        self._control.close()
        await _end(self._process)
        with trio.move_on_after(GRACE_S, shield=True):
            while self._meters.processes():
                await trio.sleep(0.005)

    async def watch(self) -> None:
        while not self._meters.flooded():
            await trio.sleep(WATCH_EVERY_S)
            if self._meters.memory_kb() > self.limits.memory_mb << 10:
                await self._kill_programs("memory")
        self._mark_stopped("disk")
        await self.stop()

    async def _attend(self, program: Program, argv: Sequence[str], streams: list[int]) -> None:
        packet = "\0".join(argv).encode(errors="replace")
        if len(packet) > MOST_COMMAND_BYTES or packet.count(0) >= len(argv) or not argv[0]:
            program.start_error = OSError(errno.EINVAL, "The command is too long, or not text")
            _close(streams)
        else:
            match (await self._request(packet, streams)).split():
                case [b"exit", status]:
                    program.status = int(status)
                case [b"errno", number] if int(number) == errno.EAGAIN:
                    await self._kill_programs("processes")
                case [b"errno", number]:
                    program.start_error = OSError(int(number), os.strerror(int(number)))
                case _:
                    program.stopped = program.stopped or "sandbox lost"
        self._running.discard(program)
        program.ended.set()

    async def _collect(self, capture: Capture, program: Program) -> None:
        await capture.fill()
        if capture.overflowed and program in self._running:
            await self._kill_programs("output")

    def _mark_stopped(self, reason: Stop) -> None:
        for program in self._running:
            program.stopped = program.stopped or reason

    async def _kill_programs(self, reason: Stop) -> None:
        """Kills them all, as nothing less is sure to catch a child that left its session."""
        self._mark_stopped(reason)
        with trio.move_on_after(GRACE_S):
            await self._request(b"kill", [])
            return
        await self.stop()

    async def _request(self, packet: bytes, streams: list[int]) -> bytes:
        """Hand `streams` to the supervisor and wait for its answer, which is empty if it died."""
        ours, its = os.pipe()
        async with trio.lowlevel.FdStream(ours) as answer:
            rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, array("i", [its, *streams]).tobytes())
            try:
                with suppress(OSError, trio.ClosedResourceError):
                    await self._control.sendmsg([packet], [rights])
            finally:
                _close([its, *streams])
            return await answer.receive_some(64)


@asynccontextmanager
async def open_sandbox(
    limits: Limits,
    workspace: Files | None = None,
    *,
    read_only: Mapping[str, Files | Path] | None = None,
    env: Mapping[str, str] | None = None,
    image: Path | None = None,
    listens: bool = False,
) -> AsyncGenerator[Sandbox]:
    """A fresh sandbox, which ends with the block. Raises `CannotConfine`.

    `read_only` maps a path inside to the files there, or to a `shared_folder`. Programs in
    "/tools" are on the PATH.
    `image` is an unpacked root filesystem to use in place of the host's system files.
    If it `listens`, `Sandbox.listener` accepts connections to the abstract Unix socket "host".
    """
    require_linux()
    walls = Walls(limits, workspace or {}, read_only or {}, env or {}, image, listens)
    with ExitStack() as cleanup:
        ours, its = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        control = cleanup.enter_context(trio.socket.from_stdlib_socket(ours))
        with its:
            # Trio would spawn from a worker thread, and the sandbox would die when that thread
            # retires.
            process = cleanup.enter_context(walls.launch(its.fileno()))
        cleanup.callback(process.kill)
        workspace_fd, proc_fd, *socket_fds = await _greeting(ours, process)
        cleanup.callback(_close, [workspace_fd, proc_fd])
        sockets = [cleanup.enter_context(trio.socket.socket(fileno=fd)) for fd in socket_fds]
        listener = trio.SocketListener(sockets[0]) if sockets else None
        async with plain_nursery() as nursery:
            meters = Meters(proc_fd, workspace_fd)
            sandbox = Sandbox(limits, listener, process, control, meters, nursery, cleanup)
            nursery.start_soon(sandbox.watch)
            try:
                yield sandbox
            finally:
                await sandbox.stop()


async def _greeting(control: socket.socket, process: subprocess.Popen[bytes]) -> list[int]:
    await trio.lowlevel.wait_readable(control)
    _, fds, _, _ = socket.recv_fds(control, 16, 3)
    if not fds:
        await _end(process)
        raise explain(process.communicate()[1].decode(errors="replace"))
    for fd in fds:
        os.set_inheritable(fd, False)
    return fds


async def _end(process: subprocess.Popen[bytes]) -> None:
    """Wait for a sandbox that was told to end, and kill it if it does not."""
    if process.poll() is None:
        with trio.move_on_after(GRACE_S, shield=True):
            # Not a pidfd: conda's builds of Python have no `os.pidfd_open`.
            await trio.to_thread.run_sync(process.wait, abandon_on_cancel=True)
        process.kill()
        process.wait()


def _close(fds: list[int]) -> None:
    for fd in fds:
        os.close(fd)
