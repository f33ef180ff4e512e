"""What is said to a model and what comes back, in a form that belongs to neither API."""

import json
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Protocol, TypeVar

from attrs import field, frozen
from msgspec import Meta

T = TypeVar("T")


class ModelError(Exception):
    """The model gave no reply. The message says why."""


class Unavailable(ModelError):
    """A rate limit, an outage or a hang: the same request may work later."""

    def __init__(self, reason: str, retry_after_s: float = 0) -> None:
        super().__init__(reason)
        self.retry_after_s = retry_after_s


@frozen
class Endpoint:
    """The key comes from `key_variable`, which must be set, or else from the SDK's usual
    variable, which a `base_url` makes optional."""

    api: Literal["anthropic", "openai"]
    name: Annotated[str, Meta(min_length=1)]
    base_url: str | None = None
    key_variable: str | None = None


@frozen
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]  # a JSON Schema


@frozen
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any] | None  # None when the model wrote something other than an object


@frozen
class Usage:
    """Tokens, as the API counted them. The cached ones are part of `input_tokens`."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0

    @property
    def total(self) -> int:
        return self.input_tokens + self.output_tokens


@frozen
class Prompt:
    text: str


@frozen
class Reply:
    text: str
    calls: tuple[ToolCall, ...]
    usage: Usage | None  # None when the endpoint did not say
    cut_short: bool  # by `max_tokens`
    # The API's own form, to be sent back in later requests, since it may hold signed reasoning.
    native: Any = field(repr=False)
    seconds: float = 0  # of the attempt that worked


@frozen
class ToolResult:
    call_id: str
    text: str


Message = Prompt | Reply | ToolResult


class Api(Protocol):
    async def ask(
        self, system: str, messages: Sequence[Message], tools: Sequence[Tool], max_tokens: int
    ) -> Reply:
        """Make one attempt, and raise `ModelError` if it fails."""
        ...

    async def aclose(self) -> None: ...


def sendable(value: T) -> T:
    """Replies and file names can hold half of a surrogate pair, which the SDKs cannot encode."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def refusal(status: int, headers: Mapping[str, str], message: str) -> ModelError:
    """The error that an HTTP status stands for."""
    reason = f"HTTP {status}: {message}"
    if status not in (408, 409, 429) and status < 500:
        return ModelError(reason)
    retry_after = headers.get("retry-after", "")
    return Unavailable(reason, int(retry_after) if retry_after.isdecimal() else 0)
