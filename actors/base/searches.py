"""The actor that takes long reads a slice at a time, so that play goes on between slices."""

from collections import deque
from collections.abc import Callable, Generator
from math import inf
from typing import TypeVar

from .actor import Actor
from .calls import Call
from .replies import Replies

T = TypeVar("T")
# A long read as a generator, which yields after each slice of work and returns its result.
Search = Generator[None, None, T]


def finish(search: Search[T]) -> T:
    """Runs a search to its end without a pause, and returns its result."""
    while True:
        try:
            next(search)
        except StopIteration as end:
            return end.value


class Searches(Actor):
    label = "searches"

    def __init__(self, replies: Replies) -> None:
        super().__init__()
        self._replies = replies
        self._unfinished: dict[Call, Search[object]] = {}
        # Calls between slices, which return to the mailbox in turn.
        self.resting: deque[Call] = deque()

    def advance(self, call: Call, begin: Callable[[], Search[object]]) -> None:
        """Do the call's next slice, which for most is also the last, and then reply."""
        search = self._unfinished.pop(call, None) or begin()
        try:
            next(search)
        except StopIteration as end:
            return self._replies.send(call, end.value)
        self._rest(call, search)

    def has_finished(self, call: Call, search: Search[object]) -> bool:
        """Do one slice of the work that a call needs first, and return whether that is finished.

        If it is not, the call's handler is run again later.
        """
        search = self._unfinished.pop(call, search)
        for _ in search:
            self._rest(call, search)
            return False
        return True

    def _rest(self, call: Call, search: Search[object]) -> None:
        self._replies.charge(call)
        if call.caller.is_connected:
            call.caller.is_busy = True  # so its replies keep their order
            self._unfinished[call] = search
            self.resting.append(call)
            self.wake()

    def due_in(self) -> float:
        return 0 if self.resting or self.mailbox else inf

    def tick(self) -> None:
        self.mailbox.append(self.resting.popleft())
