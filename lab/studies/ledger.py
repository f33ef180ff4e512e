"""Writes down what one run does and spends, as it goes. Every call to a model passes here."""

from collections.abc import Callable, Sequence

import trio
from attrs import asdict, define

from ..models import Charge, Message, Model, Reply, Tool
from .spec import RunLimits, StudyBudget
from .store import ESTIMATED, Event, EventKind, ModelCall, StudyStore


@define
class Spending:
    turns: int = 0
    tokens: int = 0

    def exhausts(self, budget: StudyBudget) -> bool:
        return self.turns >= budget.turns or self.tokens >= budget.tokens


@define
class Ledger:
    """The account of one attempt at a run. It is also the `Meter` of the models that it asks."""

    store: StudyStore
    attempt: int
    limits: RunLimits
    study_spending: Spending
    on_retry: Callable[[str], object]
    tokens: int = 0
    waited_s: float = 0  # on rate limits and outages, which are not the run's doing

    def note(self, kind: EventKind, text: str) -> None:
        self.store.record(self.attempt, Event(kind, text))

    async def ask(
        self,
        kind: ModelCall,
        model: Model,
        system: str,
        messages: Sequence[Message],
        tools: Sequence[Tool] = (),
        max_tokens: int | None = None,
        force_tool: str | None = None,
    ) -> Reply:
        """Raises `ModelError`."""
        started = trio.current_time()
        reply = await model.metered(self).reply(
            system,
            messages,
            tools,
            max_tokens=max_tokens or self.limits.reply_tokens,
            force_tool=force_tool,
            deadline=started + self.limits.outage_seconds,
            attempt_s=self.limits.outage_seconds / 3,  # so that a hang leaves time to ask again
        )
        self.waited_s += trio.current_time() - started - reply.seconds
        self.study_spending.turns += 1
        counted = model.with_usage(reply, system, messages, tools)
        assert counted.usage
        event = Event(
            kind,
            reply.text,
            reasoning=reply.reasoning or None,
            model=reply.model or None,
            usd=counted.usd,
            **asdict(counted.usage),
        )
        self.store.record(self.attempt, event)
        # An error that stands for a reply never has usage, which says nothing about the server.
        if reply.usage is None and not (reply.malformed or reply.refused):
            self.note("flag", ESTIMATED)
        return reply

    def check(self) -> None:
        """Stops nothing: a run looks at its caps between turns, and then its work is graded."""

    def charge(self, charge: Charge) -> None:
        self.tokens += charge.tokens
        self.study_spending.tokens += charge.tokens
        self.store.charge(self.attempt, charge.tokens)

    def note_retry(self, model: str, reason: str) -> None:
        self.note("retry", reason)
        self.on_retry(reason)
