"""Process 1 of a sandbox. It starts programs for the host, so that each costs only an exec.

Nothing inside can signal or trace it. It runs on the sandbox's own python3, and uses `_signal` and
`_socket` because their wrappers take longer to import than the rest of the start.

A request is one packet: arguments joined by NUL, with descriptors for a status pipe, stdin, stdout
and stderr. With the status pipe alone, it means "kill everything".
"""

from __future__ import annotations

import _signal
import _socket
import os
import resource
import select
import sys

statuses: dict[int, int] = {}  # by process id, the pipe that waits for its exit status


def report(pipe: int, text: str) -> None:
    try:
        os.write(pipe, text.encode())
    except OSError:
        return  # the host has stopped listening
    finally:
        os.close(pipe)


def reap(flags: int) -> None:
    while True:
        try:
            pid, status = os.waitpid(-1, flags)
        except ChildProcessError:
            return
        if not pid:
            return
        if pid in statuses:
            code = -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
            report(statuses.pop(pid), f"exit {code}")


def start(argv: list[bytes], status: int, streams: list[int]) -> None:
    try:
        pid = os.posix_spawnp(
            argv[0],
            argv,
            os.environ,
            file_actions=[(os.POSIX_SPAWN_DUP2, fd, number) for number, fd in enumerate(streams)],
            setsid=True,
            setsigdef=[_signal.SIGPIPE, _signal.SIGXFSZ],
        )
        statuses[pid] = status
    except OSError as error:
        report(status, f"errno {error.errno}")
    for fd in streams:
        os.close(fd)


def kill_everything(status: int) -> None:
    try:
        os.kill(-1, _signal.SIGKILL)
    except ProcessLookupError:
        return
    finally:
        reap(0)
        report(status, "exit 0")


def handle(control: _socket.socket) -> None:
    packet, extras, _, _ = control.recvmsg(1 << 17, 64, _socket.MSG_CMSG_CLOEXEC)
    if not packet:
        os._exit(0)  # the kernel takes every other process along
    status, *streams = memoryview(extras[0][2]).cast("i")
    if streams:
        start(packet.split(b"\0"), status, streams)
    else:
        kill_everything(status)


def greet(control: _socket.socket, listens: int) -> None:
    """Before anything untrusted runs, give the host its own view of the inside."""
    fds = [os.open(".", os.O_RDONLY), os.open("/proc", os.O_RDONLY)]
    if listens:
        listener = _socket.socket(_socket.AF_UNIX)
        listener.bind(b"\0host")
        listener.listen(4)
        fds.append(listener.detach())
    packed = b"".join(fd.to_bytes(4, sys.byteorder) for fd in fds)
    control.sendmsg([b"ready"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)])
    for fd in fds:
        os.close(fd)


def main(control_fd: int, processes: int, memory_bytes: int, listens: int) -> None:
    for limit, most in [
        (resource.RLIMIT_NPROC, processes),
        (resource.RLIMIT_DATA, memory_bytes),  # RLIMIT_AS would crash Node
        (resource.RLIMIT_NOFILE, 1024),
        (resource.RLIMIT_CORE, 0),
    ]:
        resource.setrlimit(limit, (most, most))
    os.set_inheritable(control_fd, False)
    control = _socket.socket(fileno=control_fd)
    woken, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    _signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    _signal.signal(_signal.SIGCHLD, lambda *_: None)
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)  # process 1 gets only signals that it handles
    greet(control, listens)
    waiting = select.poll()
    waiting.register(control_fd, select.POLLIN)
    waiting.register(woken, select.POLLIN)
    while True:
        for fd, _ in waiting.poll():
            if fd == woken:
                os.read(woken, 4096)
                reap(os.WNOHANG)
            else:
                handle(control)


main(*map(int, sys.argv[1:]))
