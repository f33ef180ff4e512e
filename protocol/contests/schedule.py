"""The official week, in UTC: two Trust Games of three days each, and an RPS Cup on Sunday."""

from collections.abc import Iterator
from itertools import count

from attrs import frozen

from ..times import DAY, HOUR
from ..views import GameName

NOTICE_OF_END_SECONDS = 7 * DAY
_A_MONDAY = 4 * DAY
_WEEK = 7 * DAY
# The game, its first day and the day after its last, and how long before the end entry closes.
_SLOTS: tuple[tuple[GameName, int, int, float], ...] = (
    ("trust", 0, 3, 6 * HOUR),
    ("trust", 3, 6, 6 * HOUR),
    ("rps", 6, 7, HOUR),
)
SCHEDULED_GAMES = tuple(dict.fromkeys(slot[0] for slot in _SLOTS))


@frozen
class TimeSlot:
    game: GameName
    starts_at: float
    closes_at: float
    ends_at: float


def official_slots(now: float, end_date: float | None = None) -> Iterator[TimeSlot]:
    """The slot that holds `now`, then each later one that starts before the end date."""
    for week in count(int((now - _A_MONDAY) // _WEEK)):
        monday = _A_MONDAY + week * _WEEK
        for game, first_day, end_day, closing in _SLOTS:
            starts_at, ends_at = monday + first_day * DAY, monday + end_day * DAY
            if end_date is not None and starts_at >= end_date:
                return
            if ends_at > now:
                yield TimeSlot(game, starts_at, ends_at - closing, ends_at)
