"""The actor that starts, stops and saves the clock, and wakes those who depend on it."""

from collections.abc import Callable

import trio

from ..protocol import results
from ..protocol.times import format_time
from ..store.journal import Journal
from ..store.writes import Writes
from .base.actor import Actor
from .base.clock import Clock
from .base.metrics import Metrics
from .base.signals import Signal
from .games.games import Games
from .games.sweeper import Sweeper
from .queues.queues import Queues
from .tournaments.tournaments import Tournaments

_PULSES_PER_HEARTBEAT = 4
# A turn that opens cannot be announced before its commit, so a slower one stops the clock.
_SLOW_COMMIT_SECONDS = 1


class Timekeeper(Actor):
    """Each tick is a pulse, which notices a stall, a slow disk or a wall clock that steps.

    Every few are a heartbeat too, which saves the clock if anything depends on it.
    """

    label = "heartbeat"

    def __init__(
        self,
        clock: Clock,
        journal: Journal,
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
        self._journal = journal
        self._writes = writes
        self._metrics = metrics
        self._games = games
        self._queues = queues
        self._tournaments = tournaments
        self._sweeper = sweeper
        self._pulse_seconds = seconds / _PULSES_PER_HEARTBEAT
        self._pulses = 0
        self._is_waiting_for_disk = False
        self._is_reachable = is_reachable
        self.paused = paused
        self.pause_changed: Signal[results.Clock] = Signal()
        self._set_next_pulse()

    def reading(self) -> results.Clock:
        return results.Clock(format_time(self._clock.utc()), self.paused)

    def start_clock(self) -> None:
        """Unless the arena is paused or waits for the disk, or players cannot reach it."""
        is_held = self.paused or self._is_waiting_for_disk
        if self._is_reachable() and not is_held and not self._clock.is_running:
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
        self._writes.paused_at(self._clock.utc() if paused else None)
        self.pause_changed.emit(self.reading())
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
        lateness = -self.due_in()
        self._set_next_pulse()
        self._follow_disk()
        date_jump = self._clock.date_jump
        if self._clock.follow_wall_clock():
            self.announce_new_deadlines()
        if self._clock.date_jump != date_jump:
            self._writes.heartbeat()
        self._pulses += 1
        if self._pulses % _PULSES_PER_HEARTBEAT == 0:
            self._metrics.sample(lateness=lateness)
            self._tournaments.wake_all()
            is_needed = self._games.live or self._queues.waiting or self._tournaments.use_the_clock
            if self._clock.is_running and is_needed:
                self._writes.heartbeat()

    def _set_next_pulse(self) -> None:
        self._due_at = trio.current_time() + self._pulse_seconds
        self._clock.expect_pulse(self._due_at)

    def _follow_disk(self) -> None:
        is_slow = trio.current_time() - self._journal.committing_since > _SLOW_COMMIT_SECONDS
        was_slow, self._is_waiting_for_disk = self._is_waiting_for_disk, is_slow
        if is_slow:
            self._clock.stop()
        elif was_slow:
            self.start_clock()
            if self._clock.is_running:
                self.announce_new_deadlines()
