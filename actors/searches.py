"""The actor that takes long reads a slice at a time, so that play goes on between slices."""

from collections import deque
from collections.abc import Callable, Generator
from math import inf
from typing import TYPE_CHECKING, Any, TypeVar

from .actor import Actor
from .calls import Call

if TYPE_CHECKING:
    from .arena import Arena

T = TypeVar("T")
# It yields after each slice, and returns its result.
Search = Generator[None, None, T]


class Searches(Actor):
    label = "searches"

    def __init__(self, arena: "Arena") -> None:
        super().__init__()
        self._arena = arena
        self._unfinished: dict[Call, Search[object]] = {}
        self.resting: deque[Call] = deque()  # each goes back to the mailbox in its turn

    def advance(self, call: Call, begin: Callable[["Arena", Any], Search[object]]) -> None:
        """Do the call's next slice, which for most is also the last."""
        arena = self._arena
        search = self._unfinished.pop(call, None) or begin(arena, call.params)
        try:
            next(search)
        except StopIteration as end:
            return arena.reply(call, end.value)
        arena.limiter.charge_reply(call.caller, 0, arena.reads.effort)
        if call.caller.is_connected:
            call.caller.is_busy = True  # so its replies keep their order
            self._unfinished[call] = search
            self.resting.append(call)
            self.wake()

    def due_in(self) -> float:
        return 0 if self.resting or self.mailbox else inf

    def tick(self) -> None:
        self.mailbox.append(self.resting.popleft())
