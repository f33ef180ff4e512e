"""The actor that keeps time for the rest."""

from typing import TYPE_CHECKING

import trio

from .actor import Actor

if TYPE_CHECKING:
    from .arena import Arena


class Heartbeat(Actor):
    """Saves the clock while anything depends on it, and notices a wall clock that steps."""

    label = "heartbeat"

    def __init__(self, arena: "Arena", seconds: float) -> None:
        super().__init__()
        self._arena = arena
        self._seconds = seconds
        self._due_at = trio.current_time() + seconds

    def due_in(self) -> float:
        return self._due_at - trio.current_time()

    def tick(self) -> None:
        arena = self._arena
        arena.metrics.sample(lateness=-self.due_in())
        self._due_at = trio.current_time() + self._seconds
        if arena.clock.follow_wall_clock():
            arena.announce_new_deadlines()
        arena.tournaments.wake_all()
        if arena.clock.is_running and (arena.games.live or arena.queues.waiting):
            arena.writes.heartbeat()
