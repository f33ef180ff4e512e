"""Numbers and lists, as a sentence has them."""

from collections.abc import Sequence

from .times import DAY, HOUR


def duration(seconds: float) -> str:
    """In the largest unit that it is a whole number of."""
    units = ((DAY, "day"), (HOUR, "hour"), (60, "minute"))
    size, unit = next((u for u in units if seconds and seconds % u[0] == 0), (1, "second"))
    return f"{seconds / size:.10g} {unit}{'' if seconds == size else 's'}"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(chance: float) -> str:
    return f"{chance * 100:g}%"


def listed(words: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
