"""The arena's clock, which holds every deadline and wait, and stops when play cannot go on."""

from collections.abc import Callable
from math import inf

import trio

# A wall clock that strays further than this has been stepped, or the machine has slept.
_TOLERANCE_SECONDS = 0.5
_UNCONFIRMED_RETRY_SECONDS = 0.1
_OUTAGE_SECONDS = 1


class Clock:
    """Starts stopped, at the reading that was last saved."""

    def __init__(self, reading: float, utc: Callable[[], float]) -> None:
        self.utc = utc
        self._trio_time = trio.lowlevel.current_clock().current_time  # twice as quick as trio's
        self.is_running = False
        # Behind edges, time counts only once an edge has shown that players could reach us then.
        self.confirmed_until = inf
        self._stopped_at = reading
        self._ahead_of_trio = 0.0
        self._behind_utc = 0.0

    def now(self) -> float:
        return self._trio_time() + self._ahead_of_trio if self.is_running else self._stopped_at

    def until(self, reading: float) -> float:
        if not self.is_running:
            return inf
        left = reading - self._ahead_of_trio - self._trio_time()
        return left if left > 0 or reading <= self.confirmed_until else _UNCONFIRMED_RETRY_SECONDS

    def to_utc(self, reading: float) -> float:
        """When the clock will show `reading`, if it runs from now on."""
        return reading + (self._behind_utc if self.is_running else self.utc() - self._stopped_at)

    def start(self) -> None:
        self._ahead_of_trio = self._stopped_at - self._trio_time()
        self._behind_utc = self.utc() - self._stopped_at
        self.is_running = True

    def stop(self) -> None:
        self._stopped_at = self.confirmed()
        self.is_running = False

    def confirm(self) -> None:
        """An edge has been heard. If none was for a while, that while is taken back."""
        if self.is_running and (silence := self.now() - self.confirmed_until) > _OUTAGE_SECONDS:
            self._ahead_of_trio -= silence  # `follow_wall_clock` then moves the deadlines shown
        self.confirmed_until = self.now()

    def confirmed(self) -> float:
        """The reading to save, or to stop at."""
        return min(self.now(), self.confirmed_until)

    def follow_wall_clock(self) -> bool:
        """Whether it had strayed, so that every deadline now falls at another UTC time."""
        behind = self.utc() - self.now()
        has_strayed = self.is_running and abs(behind - self._behind_utc) > _TOLERANCE_SECONDS
        if has_strayed:
            self._behind_utc = behind
        return has_strayed
