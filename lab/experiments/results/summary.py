"""What an experiment found: the rows of its tables, from which its figures and report are drawn."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Literal, TypeVar

from attrs import Factory, define, frozen

from ..played import ModelUsage, Played
from .measures import Measure

T = TypeVar("T")
_FAILURES = ("forfeit", "outage")


@frozen(kw_only=True)
class Estimate:
    """One figure of one entrant, with its 95% interval."""

    entrant: str
    measure: str
    mean: float | None
    low: float | None
    high: float | None
    repeats: int
    condition: str


@frozen(kw_only=True)
class Pairing(Estimate):
    """The figure in the games that `opponent` was in."""

    opponent: str


@frozen(kw_only=True)
class InRole(Estimate):
    """The figure in the games in which the entrant had `role`."""

    role: str


@frozen(kw_only=True)
class Behaviour(Estimate):
    """The figure in one turn, or after one outcome: the entrant's move, then its opponent's."""

    by: Literal["turn", "outcome"]
    turn: int | None = None
    own_move: str | None = None
    opponent_move: str | None = None
    role: str | None = None  # `None` is all roles together


@frozen(kw_only=True)
class Difference(Estimate):
    """One figure less another, both from the same repeats."""

    @property
    def is_clear(self) -> bool:
        """Whether the interval leaves out zero."""
        return self.low is not None and self.high is not None and self.low * self.high > 0


@frozen(kw_only=True)
class PairedDifference(Difference):
    """The figure under `condition` less that under `baseline`."""

    baseline: str


@frozen(kw_only=True)
class Comparison(Difference):
    """The entrant's figure less that of `rival`, which ranks below it."""

    rival: str


@define
class EntrantSummary:
    """One entrant under one condition."""

    condition: str
    entrant: str
    estimates: dict[str, Estimate] = Factory(dict[str, Estimate])  # the first one ranks
    endings: Counter[str] = Factory(Counter[str])
    causes: dict[str, str] = Factory(dict[str, str])  # the first of each ending
    replies: int = 0
    invalid: int = 0
    tokens: int = 0
    is_estimate: bool = False  # of the tokens and the price
    usd: float | None = None
    versions: set[str] = Factory(set[str])

    @property
    def games(self) -> int:
        return self.endings["played"] + self.endings["forfeit"]

    @property
    def tokens_in_words(self) -> str:
        if not self.is_estimate:
            return f"{self.tokens:,}"
        return f"about {self.tokens:,}" if self.tokens else "unknown"

    def add(self, played: Played, places: list[int]) -> None:
        """Its seats in one game, which counts once: by the first that failed, if any did."""
        ending = "played"
        for at in places:
            seat = played.seat(at)
            if ending not in _FAILURES:
                ending = seat.ending
            if seat.cause:
                self.causes.setdefault(seat.ending, seat.cause)
            if seat.spending:
                self._spend(seat.spending)
        self.endings[ending] += 1

    def _spend(self, spent: ModelUsage) -> None:
        self.replies += spent.replies
        self.invalid += spent.invalid
        self.tokens += spent.tokens
        self.is_estimate |= spent.is_estimate
        self.usd = self.usd if spent.usd is None else (self.usd or 0) + spent.usd
        self.versions.update(spent.versions)


@frozen(kw_only=True)
class Summary:
    measures: dict[str, Measure]
    lines: list[EntrantSummary]  # by condition, and then best first
    roles: list[InRole]
    pairs: list[Pairing]
    behaviour: list[Behaviour]
    differences: list[PairedDifference]
    comparisons: list[Comparison]
    missing: int  # games

    @property
    def table(self) -> list[Estimate]:
        return [estimate for line in self.lines for estimate in line.estimates.values()]

    def words(self, estimate: Estimate) -> tuple[str, str, str]:
        """The mean, its interval and the repeats that it rests on, as a reader sees them."""
        measure = self.measures[estimate.measure]
        sign = "+" if isinstance(estimate, Difference) or measure.is_difference else ""
        form = f"{sign}z.0%" if measure.is_share else f"{sign}z.2f"
        if estimate.mean is None:
            return "-", "", ""
        ends = "" if estimate.low is None else f"[{estimate.low:{form}}, {estimate.high:{form}}]"
        return f"{estimate.mean:{form}}", ends, f"n={estimate.repeats}"


def grouped(rows: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    """In the order in which each key first comes."""
    groups: dict[str, list[T]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups
