"""The actor that starts, stops and saves the clock, and wakes those who depend on it."""

from collections.abc import Callable

import trio

from ..store.writes import Writes
from .actor import Actor
from .clock import Clock
from .games import Games
from .metrics import Metrics
from .queues import Queues
from .sweeper import Sweeper
from .tournaments import Tournaments


class Timekeeper(Actor):
    """A tick saves the clock if anything depends on it, and notices a wall clock that steps."""

    label = "heartbeat"

    def __init__(
        self,
        clock: Clock,
        writes: Writes,
        metrics: Metrics,
        games: Games,
        queues: Queues,
        tournaments: Tournaments,
        sweeper: Sweeper,
        *,
        seconds: float,
        paused: bool,
        is_reachable: Callable[[], bool],
    ) -> None:
        super().__init__()
        self._clock = clock
        self._writes = writes
        self._metrics = metrics
        self._games = games
        self._queues = queues
        self._tournaments = tournaments
        self._sweeper = sweeper
        self._seconds = seconds
        self._is_reachable = is_reachable
        self._due_at = trio.current_time() + seconds
        self.paused = paused

    def start_clock(self) -> None:
        """Unless it is running, or the arena is paused, or players cannot reach it."""
        if self._is_reachable() and not self.paused and not self._clock.is_running:
            self._clock.start()
            self._sweeper.start(Actor.wake, self._games.live.values())
            for queue in self._queues.by_key.values():
                queue.wake()

    def confirm_time(self) -> None:
        """Players can reach the arena at this moment."""
        self.start_clock()
        self._clock.confirm()

    def set_paused(self, paused: bool) -> None:
        if paused == self.paused:
            return
        self.paused = paused
        paused_at = self._clock.utc() if paused else None
        self._writes.paused_at(paused_at)
        self._tournaments.set_paused_at(paused_at)
        if paused:
            self._clock.stop()
        else:
            self.start_clock()
            self.announce_new_deadlines()

    def announce_new_deadlines(self) -> None:
        self._sweeper.start(lambda game: game.do("shift"), self._games.live.values())

    def due_in(self) -> float:
        return self._due_at - trio.current_time()

    def tick(self) -> None:
        self._metrics.sample(lateness=-self.due_in())
        self._due_at = trio.current_time() + self._seconds
        if self._clock.follow_wall_clock():
            self.announce_new_deadlines()
        self._tournaments.wake_all()
        if self._clock.is_running and (self._games.live or self._queues.waiting):
            self._writes.heartbeat()
