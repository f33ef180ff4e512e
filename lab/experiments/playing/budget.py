"""Counts what models use, and starts no request once the budget is spent."""

from collections.abc import Callable
from contextvars import ContextVar

from attrs import frozen

from ...models import Charge
from ...players.player import Trace
from ..database import Results
from ..planning.plan import Budget

# The turn that a request is made for. Seats share a model and its meter, but not a task.
charged_turn = ContextVar[Trace]("charged_turn")


class BudgetSpent(Exception):
    """The game cannot go on in this run."""


@frozen
class Meter:
    """The budget covers all runs in one results folder."""

    budget: Budget
    results: Results
    # Told the model's name, and why it is asked again.
    on_trouble: Callable[[str, str], object] = lambda model, reason: None

    @property
    def is_spent(self) -> bool:
        limits = self.budget.tokens, self.budget.usd
        return limits != (None, None) and any(
            limit is not None and spent >= limit
            for limit, spent in zip(limits, self.results.spent(), strict=True)
        )

    def check(self) -> None:
        if self.is_spent:
            raise BudgetSpent

    def charge(self, charge: Charge) -> None:
        trace = charged_turn.get()
        trace.charged_tokens += charge.tokens
        trace.charged_usd += charge.usd or 0
        self.results.spend(charge.tokens, charge.usd or 0)
        self.results.commit()

    def note_retry(self, model: str, reason: str) -> None:
        self.on_trouble(model, reason)
