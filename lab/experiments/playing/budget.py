"""Counts what models use, and starts no request once the budget is spent."""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import frozen

from ...models import Endpoint, Message, Model, Prompt, Reply, Tool, Usage, price
from ..database import Results
from ..planning.plan import Budget

LETTERS_PER_TOKEN = 4  # in English, roughly
TOOL_TOKENS = 150  # for the words in which a server explains tools to its model


class BudgetSpent(Exception):
    """The game cannot go on in this run."""


@frozen
class Meter:
    """The budget covers all runs in one results folder."""

    budget: Budget
    results: Results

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


@frozen
class MeteredModel:
    """Stands in for a `Model`. `reply` raises `BudgetSpent` in place of a request."""

    model: Model
    endpoint: Endpoint
    meter: Meter
    on_trouble: Callable[[str, str], object]  # told the model's name, and why it is asked again

    async def reply(
        self,
        system: str,
        messages: Sequence[Message],
        tools: Sequence[Tool],
        *,
        on_retry: Callable[[str], object],
        **options: Any,
    ) -> Reply:
        def before_retry(reason: str) -> None:
            on_retry(reason)
            self.on_trouble(self.endpoint.name, reason)
            self.meter.check()

        self.meter.check()
        reply = await self.model.reply(system, messages, tools, on_retry=before_retry, **options)
        usage, usd = reply.usage, reply.usd
        if usage is None:  # or a server that reports nothing would have no limit
            written = f"{reply.reasoning}{reply.text}{reply.calls}"
            usage = Usage(guess_input_tokens(system, messages, tools), guess_tokens(written))
        if usd is None and self.meter.budget.usd is not None:
            usd = price(self.endpoint, usage)
        self.meter.results.spend(usage.total, usd or 0)
        self.meter.results.commit()
        return reply


def guess_input_tokens(system: str, messages: Sequence[Message], tools: Sequence[Tool]) -> int:
    prompts = "".join(message.text for message in messages if isinstance(message, Prompt))
    return guess_tokens(f"{system}{prompts}{tools or ''}") + (TOOL_TOKENS if tools else 0)


def guess_tokens(text: str) -> int:
    return len(text) // LETTERS_PER_TOKEN + 1
