"""What a request counts for against a budget, whether or not its server reports any usage."""

from collections.abc import Sequence
from typing import Protocol

from attrs import evolve, frozen

from .conversation import Message, Reply, Tool, Usage
from .endpoint import Endpoint
from .prices import price

LETTERS_PER_TOKEN = 4  # in English, roughly
TOOL_TOKENS = 150  # for the words in which a server explains tools to its model


@frozen
class Charge:
    tokens: int
    usd: float | None  # None when the model's price is unknown


class Meter(Protocol):
    """Keeps the account of an experiment or a study. `Model.metered` attaches it to a model."""

    def check(self) -> None:
        """Called before each attempt, which it may prevent by raising."""

    def charge(self, charge: Charge) -> None:
        """Called for each reply, and for each failed attempt that used tokens."""

    def note_retry(self, model: str, reason: str) -> None:
        """Called when an attempt has failed, and the request will be repeated."""


def charge_for(reply: Reply) -> Charge:
    assert reply.usage
    return Charge(reply.usage.total, reply.usd)


def with_usage(
    endpoint: Endpoint,
    reply: Reply,
    system: str,
    messages: Sequence[Message],
    tools: Sequence[Tool],
) -> Reply:
    """The server's count, or else an estimate: a silent server would otherwise have no limit."""
    if reply.usage:
        return reply
    usage = Usage(estimate_input_tokens(system, messages, tools), _tokens_in(_words_of(reply)))
    return evolve(reply, usage=usage, usd=price(endpoint, usage))


def estimate_input_tokens(system: str, messages: Sequence[Message], tools: Sequence[Tool]) -> int:
    conversation = "".join(map(_words_of, messages))
    return _tokens_in(f"{system}{conversation}{tools or ''}") + (TOOL_TOKENS if tools else 0)


def _words_of(message: Message) -> str:
    if isinstance(message, Reply):
        return f"{message.reasoning}{message.text}{message.calls or ''}"
    return message.text


def _tokens_in(text: str) -> int:
    return len(text) // LETTERS_PER_TOKEN + 1
