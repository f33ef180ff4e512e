"""The date and time in UTC, which follows a step of the wall clock only once the step has held.

Tournaments are decided and games are purged by the date, and neither can be undone. So while the
wall clock is in doubt, the date goes on from what it was, by the monotonic clock.
"""

import logging
from collections.abc import Callable

import trio

from ...protocol.times import DAY, format_time

logger = logging.getLogger(__name__)
_SMALL_STEP_SECONDS = 5  # followed at once
# A step of up to a day is most likely a laptop's sleep, so players wait less for their deadlines.
_HOLD_SECONDS, _LONG_HOLD_SECONDS = 30, 600
_LONGEST_LIKELY_OUTAGE = 180 * DAY


class Calendar:
    """`saved_at` is the date of the arena's last commit, if that is known."""

    def __init__(self, wall_clock: Callable[[], float], saved_at: float | None) -> None:
        self._wall_clock = wall_clock
        self._trio_time = trio.lowlevel.current_clock().current_time
        date = wall_clock()
        if saved_at is not None and not 0 <= date - saved_at <= _LONGEST_LIKELY_OUTAGE:
            date = saved_at
        self._ahead_of_trio = date - self._trio_time()
        self._doubted_step = 0.0
        self._doubted_until = 0.0  # in trio's time

    def utc(self) -> float:
        wall, steady = self._wall_clock(), self._trio_time() + self._ahead_of_trio
        return wall if abs(wall - steady) <= _SMALL_STEP_SECONDS else steady

    def follow(self) -> float:
        """Call it often. Returns the size of the step that the date takes now, or 0."""
        wall, time = self._wall_clock(), self._trio_time()
        step = wall - time - self._ahead_of_trio
        if abs(step) > _SMALL_STEP_SECONDS:
            if abs(step - self._doubted_step) > _SMALL_STEP_SECONDS:
                hold = _HOLD_SECONDS if abs(step) <= DAY else _LONG_HOLD_SECONDS
                self._doubted_step, self._doubted_until = step, time + hold
                facts = {"to": format_time(wall), "believed_in_seconds": hold}
                logger.warning("the wall clock has stepped", extra=facts)
            if time < self._doubted_until:
                return 0
        self._ahead_of_trio += step
        self._doubted_step = 0
        return step
