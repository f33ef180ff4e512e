"""Times are seconds since the epoch inside the arena, and RFC 3339 in UTC on the wire."""

from datetime import UTC, datetime
from functools import lru_cache

HOUR = 3600
DAY = 24 * HOUR


def format_time(seconds: float) -> str:
    return _format_millisecond(round(seconds * 1000))


@lru_cache(maxsize=64)
def _format_millisecond(since_epoch: int) -> str:
    whole, milliseconds = divmod(since_epoch, 1000)
    return f"{_format_second(whole)}.{milliseconds:03}Z"


@lru_cache(maxsize=256)
def _format_second(whole: int) -> str:
    return datetime.fromtimestamp(whole, UTC).isoformat().removesuffix("+00:00")


def parse_time(text: str) -> float:
    """A date or time without a zone is read as UTC. Raises `ValueError`."""
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def start_of_day(seconds: float) -> float:
    return seconds // DAY * DAY
