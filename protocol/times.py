"""Times are seconds since the epoch inside the arena, and RFC 3339 in UTC on the wire."""

from datetime import UTC, datetime

HOUR = 3600
DAY = 24 * HOUR


def format_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat("T", "milliseconds")[:-6] + "Z"


def parse_time(text: str) -> float:
    """A date or time without a zone is read as UTC. Raises `ValueError`."""
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def start_of_day(seconds: float) -> float:
    return seconds // DAY * DAY
