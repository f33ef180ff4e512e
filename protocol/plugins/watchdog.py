"""Stops a game's code that does not return, by raising an exception inside it.

A timer signal looks at the main thread's stack a few times a second. If it keeps finding the same
call there, that call is stuck. So calls need no marking, and cost nothing extra. Only a loop inside
a C function that never checks for signals is out of its reach.
"""

import signal
import threading
from collections.abc import Callable, Generator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

from ..engine.audiences import Audiences
from ..engine.position import Position
from ..engine.ranking import Ranking
from ..engine.rules import Rules

LONGEST_CALL_SECONDS = 3
_TICK_SECONDS = 0.25
_TICKS_IF_STUCK_BEFORE = 2  # so that many games of one kind do not each take the whole time


class Stuck(BaseException):
    """Raised inside stuck code. It is not an `Exception`, which the stuck loop might catch."""


def _class_of(frame: FrameType) -> type:
    """The class whose method the frame runs, or else `object`."""
    found = frame.f_globals.get(frame.f_code.co_qualname.partition(".")[0])
    return found if isinstance(found, type) else object


def _is_call_of_a_game(frame: FrameType) -> bool:
    return issubclass(_class_of(frame), (Rules, Ranking, Position, Audiences))


class _Watch:
    def __init__(self, seconds: float, is_watched: Callable[[FrameType], bool]) -> None:
        self._seconds = seconds
        self._is_watched = is_watched
        self._call: FrameType | None = None
        self._ticks = 0  # a process that is suspended gets none, so a pause never counts
        self._stuck_before: set[type] = set()

    def tick(self, _: int, innermost: FrameType | None) -> None:
        stack = [frame for frame, _ in walk_stack(innermost)] if innermost else []
        call = next(filter(self._is_watched, reversed(stack)), None)
        self._ticks = self._ticks + 1 if call is not None and call is self._call else 0
        self._call = call
        if self._ticks < _TICKS_IF_STUCK_BEFORE:
            return
        running = {cls for cls in map(_class_of, stack) if issubclass(cls, (Rules, Ranking))}
        seconds = self._ticks * _TICK_SECONDS
        if seconds >= self._seconds or running & self._stuck_before:
            self._stuck_before |= {cls for cls in running if not _is_ours(cls)}
            raise Stuck(f"it was still running after {seconds:g} s")


def _is_ours(cls: type) -> bool:
    """Whether the class is ours. Many games share those, so none is ever marked as stuck."""
    return cls.__module__.startswith("anthill.")


@contextmanager
def watchdog(
    seconds: float = LONGEST_CALL_SECONDS,
    is_watched: Callable[[FrameType], bool] = _is_call_of_a_game,
) -> Generator[None]:
    """Within the block, raise `Stuck` in the outermost watched call once it has run this long.

    It borrows SIGALRM, so it does nothing outside the main thread, or on Windows.
    """
    if threading.current_thread() is not threading.main_thread() or not hasattr(signal, "SIGALRM"):
        yield
        return
    handler = signal.signal(signal.SIGALRM, _Watch(seconds, is_watched).tick)
    timer = signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, *timer)
