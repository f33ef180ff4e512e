"""The arena's clock, which holds every deadline and wait, and stops when play cannot go on."""

from math import inf

import trio

from ...protocol.times import DAY
from .calendar import Calendar

# A wall clock that strays further than this has been stepped, or the machine has slept.
_TOLERANCE_SECONDS = 0.5
_UNCONFIRMED_RETRY_SECONDS = 0.1
_OUTAGE_SECONDS = 1
# A pulse that comes this much too late shows that the process stalled. Calls that arrived during
# the stall then get as long again to be read before any deadline passes.
_STALL_SECONDS = 0.25
_DATE_JUMP_SECONDS = 7 * DAY


class Clock:
    """Starts stopped, at the reading that was last saved."""

    def __init__(self, reading: float, calendar: Calendar, date_jump: float | None) -> None:
        self._calendar = calendar
        self.utc = calendar.utc
        self.date_jump = date_jump  # the reading at which the date last moved by over a week
        # Twice as quick as `trio.current_time`.
        self._trio_time = trio.lowlevel.current_clock().current_time
        self.is_running = False
        # With edges, time counts only up to the last moment at which an edge was heard from, since
        # only then were players known to be able to reach the arena.
        self.confirmed_until = inf
        self._stopped_at = reading
        self._ahead_of_trio = 0.0
        self._behind_utc = 0.0
        self._deadlines_have_moved = False
        # In trio's time.
        self._read_at = self._trio_time()
        self._stalled_after = inf
        self._catching_up_until = -inf

    def now(self) -> float:
        if not self.is_running:
            return self._stopped_at
        time = self._trio_time()
        if time > self._stalled_after:
            self._take_back_stall(time)
        self._read_at = time
        return time + self._ahead_of_trio

    def until(self, reading: float) -> float:
        """Seconds to wait before asking again. Zero or less once `reading` has passed."""
        if not self.is_running:
            return inf
        if (left := reading - self.now()) > 0:
            return left
        is_settled = reading <= self.confirmed_until and self._read_at >= self._catching_up_until
        return left if is_settled else _UNCONFIRMED_RETRY_SECONDS

    def expect_pulse(self, at: float) -> None:
        """Promise to call again by trio's time `at`. If that fails, the process was not running."""
        self.now()
        self._stalled_after = at + _STALL_SECONDS

    def _take_back_stall(self, time: float) -> None:
        """Leaves the stall out: the clock goes on from its last reading before it."""
        lost = time - self._read_at
        self._ahead_of_trio -= lost
        self._stalled_after = time + _STALL_SECONDS
        if lost > _STALL_SECONDS:
            self._catching_up_until = self._stalled_after
        if lost > _TOLERANCE_SECONDS:
            self._behind_utc += lost
            self._deadlines_have_moved = True

    def to_utc(self, reading: float) -> float:
        """When the clock will show `reading`, if it runs from now on."""
        if not self.is_running:
            return reading + self.utc() - self._stopped_at
        if self._trio_time() > self._stalled_after:
            self.now()
        return reading + self._behind_utc

    def lag(self) -> float:
        """How far it is behind UTC. That grows by the length of each pause or outage."""
        return self.to_utc(0)

    def surely_older_than(self, seconds: float) -> float:
        """The latest timestamp that proves a thing to be at least `seconds` old.

        Around a jump of the date, new things may have been stamped with a date long past. So after
        a jump no timestamp proves it, until this clock has itself run for that long.
        """
        if self.date_jump is not None and self.now() < self.date_jump + seconds:
            return -inf
        return self.utc() - seconds

    def start(self) -> None:
        self._read_at = self._trio_time()
        self._ahead_of_trio = self._stopped_at - self._read_at
        self._behind_utc = self.utc() - self._stopped_at
        self.is_running = True

    def stop(self) -> None:
        self._stopped_at = self.confirmed()
        self.is_running = False

    def confirm(self) -> None:
        """Notes that an edge was heard from. If none was for a while, that time does not count."""
        if self.is_running and (silence := self.now() - self.confirmed_until) > _OUTAGE_SECONDS:
            self._ahead_of_trio -= silence  # `follow_wall_clock` then moves the deadlines shown
        self.confirmed_until = self.now()

    def confirmed(self) -> float:
        """The reading to save, or to stop at."""
        return min(self.now(), self.confirmed_until)

    def follow_wall_clock(self) -> bool:
        """Whether every deadline has come to fall at another UTC time since this was last asked."""
        if abs(self._calendar.follow()) > _DATE_JUMP_SECONDS:
            self.date_jump = self.now()
        behind = self.utc() - self.now()
        has_moved, self._deadlines_have_moved = self._deadlines_have_moved, False
        if self.is_running and abs(behind - self._behind_utc) > _TOLERANCE_SECONDS:
            self._behind_utc, has_moved = behind, True
        return has_moved
