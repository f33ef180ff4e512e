"""Lets a command clean up when it is told to stop."""

import signal
from collections.abc import Awaitable, Callable
from typing import TypeVar

import trio

T = TypeVar("T")
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


async def until_stopped(main: Callable[[], Awaitable[T]]) -> T:
    """A stop signal cancels `main`, and then raises `SystemExit` with the shell's status for it.

    A second signal has its usual effect, in case `main` is stuck. Ignored ones stay ignored.
    """
    usual = {number: signal.getsignal(number) for number in _STOP_SIGNALS}
    token, running = trio.lowlevel.current_trio_token(), trio.CancelScope()
    received: list[int] = []

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def stop(number: int, _: object) -> None:
        received.append(number)
        restore()
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # a closing terminal may send two
        token.run_sync_soon(running.cancel)

    for number, handler in usual.items():
        if handler is not signal.SIG_IGN:
            signal.signal(number, stop)
    try:
        with running:
            return await main()
    finally:
        if not received:
            restore()
    raise SystemExit(128 + received[0])
