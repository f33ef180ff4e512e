"""Who is champion, and what that pays. Money is in whole millionths of a dollar."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import lru_cache
from typing import TypeVar

from attrs import frozen

from ..engine.ranking import Merit
from ..times import DAY

PRIZE = 250_000
REVERSIBLE_SECONDS = 30 * DAY
_PLACES = 6
_ON_TIME_SECONDS = 2
T = TypeVar("T")


@frozen
class Prize:
    amount: int
    tournament_ended_at: float
    paid_at: float


@lru_cache(maxsize=256)
def format_dollars(amount: int) -> str:
    dollars, millionths = divmod(amount, 10**_PLACES)
    return f"{dollars}.{f'{millionths:06}'.rstrip('0'):0<2}"


def parse_dollars(text: str) -> int:
    return int(Decimal(text).scaleb(_PLACES))


def _dated(paid_at: float, ends_at: float) -> float:
    """When a prize counts as paid, for the cooldown.

    A prize paid on time dates from the tournament's end. Otherwise a timer that fires a moment late
    could bar the winner of the same tournament a week later.
    """
    return ends_at if paid_at < ends_at + _ON_TIME_SECONDS else paid_at


def won_too_recently(
    prizes: Iterable[Prize], now: float, ends_at: float, cooldown_days: float
) -> bool:
    """Whether an earlier prize is within the cooldown of this tournament's.

    This one's prize dates from now, or from the tournament's end if that is still to come.
    """
    due = _dated(now, ends_at)
    paid = (_dated(prize.paid_at, prize.tournament_ended_at) for prize in prizes)
    return any(abs(due - then) < cooldown_days * DAY for then in paid)


def reversible(prizes: Iterable[Prize], balance: int, now: float) -> int:
    """What a removal takes back."""
    recent = sum(prize.amount for prize in prizes if now - prize.paid_at <= REVERSIBLE_SECONDS)
    return min(recent, balance)


def finalists(standings: Iterable[tuple[Merit, int, T]], may_win: Callable[[T], bool]) -> list[T]:
    """The best eligible agent, or the two that started first if the best are level.

    Each standing is an agent's merit, when it started playing, and the agent.
    """
    best: Merit = (True, -(2**63), 0, 0)  # below every agent that has qualified
    level: list[tuple[int, T]] = []
    for merit, started, agent in standings:
        if merit >= best and may_win(agent):
            if merit > best:
                best, level = merit, []
            level.append((started, agent))
    return [agent for _, agent in sorted(level, key=lambda entry: entry[0])[:2]]
