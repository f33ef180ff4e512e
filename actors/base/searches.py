"""The actor that takes long reads a slice at a time, so that play goes on between slices."""

from collections import deque
from collections.abc import Callable, Generator
from math import inf
from typing import TypeVar

from .actor import Actor
from .calls import Call
from .replies import Replies

T = TypeVar("T")
# It yields after each slice, and returns its result.
Search = Generator[None, None, T]


def finish(search: Search[T]) -> T:
    """All of its slices at once."""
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
        self.resting: deque[Call] = deque()  # each goes back to the mailbox in its turn

    def advance(self, call: Call, begin: Callable[[], Search[object]]) -> None:
        """Do the call's next slice, which for most is also the last, and then reply."""
        search = self._unfinished.pop(call, None) or begin()
        try:
            next(search)
        except StopIteration as end:
            return self._replies.send(call, end.value)
        self._rest(call, search)

    def has_finished(self, call: Call, search: Search[object]) -> bool:
        """Do a slice of what the call needs first. If more is left, its handler is run again."""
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
