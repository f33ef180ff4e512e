"""What has crashed lately, and what becomes of a game, queue or call that keeps crashing."""

import logging
from collections.abc import Hashable

import trio
from attrs import define

from ..protocol.times import HOUR

logger = logging.getLogger(__name__)
_CRASHES_TO_GIVE_UP = 3
_FIRST_REST_SECONDS, _LONGEST_REST_SECONDS = 30, HOUR


@define
class _Streak:
    count: int = 0
    last_at: float = 0
    rest_seconds: float = 0
    is_due_to_give_up: bool = False


class Crashes:
    """Counts crashes. Each makes the whole arena rebuild, so nothing may cause them without end.

    From its third crash in a row, an actor gives up its work: a game is voided, and a queue is
    emptied. From the fourth it is also suspended, twice as long each time, and its calls are
    refused.
    """

    def __init__(self) -> None:
        self.streaks: dict[Hashable, _Streak] = {}

    def add(self, subject: Hashable, label: str) -> None:
        now = trio.current_time()
        long_ago = now - 2 * _LONGEST_REST_SECONDS
        self.streaks = {key: s for key, s in self.streaks.items() if s.last_at > long_ago}
        # A crash while suspended can only have come from giving up, so that is not tried again.
        is_resting = self.rest_left(subject) > 0
        streak = self.streaks.setdefault(subject, _Streak())
        streak.count += 1
        streak.last_at = now
        streak.is_due_to_give_up = streak.count >= _CRASHES_TO_GIVE_UP and not is_resting
        if streak.count > _CRASHES_TO_GIVE_UP:
            seconds = min(2 * streak.rest_seconds or _FIRST_REST_SECONDS, _LONGEST_REST_SECONDS)
            streak.rest_seconds = seconds
            logger.error("suspending what keeps crashing", extra={"step": label, "for": seconds})

    def should_give_up(self, subject: Hashable) -> bool:
        """Whether the actor must now give up its work. True only once for each crash."""
        if (streak := self.streaks.get(subject)) and streak.is_due_to_give_up:
            streak.is_due_to_give_up = False
            return True
        return False

    def rest_left(self, subject: Hashable) -> float:
        streak = self.streaks.get(subject)
        return max(0, streak.last_at + streak.rest_seconds - trio.current_time()) if streak else 0
