"""Runs an async strategy on the event loop that it was written for: trio's, or asyncio's.

Our own code runs on trio, and most agent frameworks run on asyncio. Python has no way to ask a
coroutine which it needs, so we go by what its code names. If that proves wrong, which shows at its
first wait, the strategy is called once more on the other loop, and stays there.
"""

import asyncio
import inspect
import re
import threading
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from types import CodeType, ModuleType
from typing import Any, TypeVar

import trio

T = TypeVar("T")
# What trio and asyncio say when one of their functions runs on the other's loop.
_WRONG_LOOP = re.compile(
    "no running event loop|unrecognized yield message|from async context|Task got bad yield"
)
_needs_trio: dict[CodeType, bool] = {}  # for code that was tried on the wrong loop


async def await_on_its_loop(awaitable: Awaitable[T], again: Callable[[], Any]) -> T:
    """Awaits a strategy's result on the loop that it needs. `again` calls the strategy anew."""
    if not inspect.iscoroutine(awaitable) or _is_our_own(awaitable):
        return await awaitable
    code = awaitable.cr_code
    on_trio = _needs_trio.get(code, _seems_to_need_trio(awaitable))
    try:
        return await (awaitable if on_trio else _on_asyncio(awaitable))
    except Exception as error:
        if not _is_wrong_loop(error):
            raise
    answer = await (_on_asyncio(again()) if on_trio else again())
    _needs_trio[code] = not on_trio
    return answer


def _is_our_own(coroutine: Any) -> bool:
    return str(coroutine.cr_frame.f_globals.get("__name__")).startswith("anthill.")


def _seems_to_need_trio(coroutine: Any) -> bool:
    """True if the coroutine's module imports trio, and the function does not name asyncio."""
    frame = coroutine.cr_frame
    named = [frame.f_globals.get(name) for name in frame.f_code.co_names]
    if "asyncio" in frame.f_code.co_names or "asyncio" in _packages_of(named):
        return False
    return "trio" in frame.f_code.co_names or "trio" in _packages_of(frame.f_globals.values())


def _packages_of(values: Iterable[object]) -> set[str]:
    """The top-level packages of the modules, classes and functions among `values`."""
    names = (
        value.__name__ if isinstance(value, ModuleType) else value.__module__
        for value in values
        if isinstance(value, ModuleType | type) or inspect.isfunction(value)
    )
    return {str(name).partition(".")[0] for name in names}


def _is_wrong_loop(error: BaseException | None) -> bool:
    """A framework may have wrapped the error in one of its own."""
    if error is None:
        return False
    if isinstance(error, RuntimeError | TypeError) and _WRONG_LOOP.search(str(error)):
        return True
    return _is_wrong_loop(error.__context__)


@cache
def _asyncio_loop() -> asyncio.AbstractEventLoop:
    """One loop for the whole process, since a strategy's connections last from turn to turn."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="asyncio strategies", daemon=True).start()
    return loop


async def _on_asyncio(awaitable: Awaitable[T]) -> T:
    """Cancelling this cancels the asyncio task."""
    token, finished = trio.lowlevel.current_trio_token(), trio.Event()

    async def guarded() -> T:
        try:
            return await awaitable
        except SystemExit as error:  # asyncio would stop the loop, for all strategies
            raise RuntimeError(f"it tried to exit, with {error.code!r}") from error

    def wake(_: Future[T]) -> None:
        with suppress(trio.RunFinishedError):
            token.run_sync_soon(finished.set)

    future = asyncio.run_coroutine_threadsafe(guarded(), _asyncio_loop())
    future.add_done_callback(wake)
    try:
        await finished.wait()
    finally:
        future.cancel()
    return future.result()
