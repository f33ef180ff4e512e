"""The messages that wait for a link, and the order in which they leave."""

from collections import deque
from typing import Generic, TypeVar

M = TypeVar("M")
_FRAMING_BYTES = 32  # about what a message takes besides its text


class Outbox(Generic[M]):
    """One main queue, and a side queue for each caller that has a large reply coming.

    The main queue goes first, so that one caller's download does not hold up another's move.
    """

    def __init__(self) -> None:
        self.size = 0  # in bytes
        self.main: deque[tuple[M, int]] = deque()
        self.sides: dict[int, deque[tuple[M, int]]] = {}

    def add(self, message: M, size: int, side: int | None) -> None:
        size += _FRAMING_BYTES
        self.size += size
        queue = self.main if side is None else self.sides.setdefault(side, deque())
        queue.append((message, size))

    def merge(self, side: int) -> None:
        """Move what is in a side queue to the end of the main one."""
        self.main += self.sides.pop(side, ())

    def discard(self, side: int) -> None:
        self.size -= sum(size for _, size in self.sides.pop(side, ()))

    def take(self, room: int, room_for_sides: int) -> tuple[list[M], int]:
        """The next messages and their size. The last of them may overrun the room."""
        messages: list[M] = []
        taken = 0
        while self.main and taken < room:
            message, size = self.main.popleft()
            messages.append(message)
            taken += size
        room = min(room, taken + room_for_sides)
        while self.sides and taken < room:
            queue = self.sides.pop(side := next(iter(self.sides)))
            message, size = queue.popleft()
            if queue:
                self.sides[side] = queue  # at the back, so that the callers take turns
            messages.append(message)
            taken += size
        self.size -= taken
        return messages, taken
